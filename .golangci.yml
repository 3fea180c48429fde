version: "2"
run:
  tests: true
  allow-parallel-runners: true
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gochecknoinits, gocritic, misspell, modernize, nilerr, nolintlint, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    misspell:
      locale: ""
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-return
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
        - name: unused-parameter
        - name: var-naming
    depguard:
      rules:
        bbolt:
          files: ["!**/store/**"]
          deny: [{pkg: go.etcd.io/bbolt, desc: only store opens bbolt}]
        bleve:
          files: ["!**/search/*.go"]
          deny: [{pkg: github.com/blevesearch, desc: only search uses Bleve}]
        temoto:
          files: ["!**/optout/robots/**"]
          deny: [{pkg: github.com/temoto/robotstxt, desc: only optout/robots uses temoto}]
        cobra:
          files: ["!**/internal/cli/**"]
          deny: [{pkg: github.com/spf13/cobra, desc: only internal/cli uses cobra}]
        store:
          files: ["**/store/**"]
          deny:
            - {pkg: github.com/tuneping/tuneping/search, desc: imports run one way}
            - {pkg: github.com/tuneping/tuneping/optout, desc: imports run one way}
        middle:
          files: ["**/store/**", "**/search/**", "**/optout/**", "!$test"]
          allow: [github.com/tuneping/tuneping/poller/policy]
          list-mode: lax
          deny:
            - {pkg: github.com/tuneping/tuneping/poller, desc: imports run one way}
            - {pkg: github.com/tuneping/tuneping/httpapi, desc: imports run one way}
            - {pkg: github.com/tuneping/tuneping/internal, desc: imports run one way}
        poller:
          files: ["**/poller/**", "!$test"]
          deny:
            - {pkg: github.com/tuneping/tuneping/httpapi, desc: imports run one way}
            - {pkg: github.com/tuneping/tuneping/internal, desc: imports run one way}
        httpapi:
          files: ["**/httpapi/**", "!$test"]
          allow: [github.com/tuneping/tuneping/poller/policy, github.com/tuneping/tuneping/poller/trace]
          list-mode: lax
          deny:
            - {pkg: github.com/tuneping/tuneping/poller, desc: the API never reaches a station}
            - {pkg: github.com/tuneping/tuneping/internal, desc: imports run one way}
        app:
          files: ["**/internal/app/**"]
          deny: [{pkg: github.com/tuneping/tuneping/internal/cli, desc: imports run one way}]
        reader:
          files: ["**/poller/reader/**", "!$test"]
          deny:
            - {pkg: net$, desc: a reader parses and never dials}
            - {pkg: github.com/tuneping/tuneping/poller/wire, desc: a reader parses and never dials}
        radiosim:
          files: ["**/internal/radiosim/**"]
          allow: [github.com/tuneping/tuneping/internal/radiosim]
          list-mode: lax
          deny: [{pkg: github.com/tuneping/tuneping, desc: the simulator shares no code with what it tests}]
