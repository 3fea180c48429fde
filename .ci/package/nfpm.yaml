name: tuneping
version: ${VERSION}
arch: ${ARCH}
section: net
maintainer: The Tuneping authors
description: A live index of what internet radio plays
license: MIT
depends: [adduser, ca-certificates, init-system-helpers]
contents:
  - {src: "${BINARY}", dst: /usr/bin/tuneping, expand: true, file_info: {mode: 0755}}
  - {src: .ci/package/tuneping.service, dst: /usr/lib/systemd/system/tuneping.service, file_info: {mode: 0644}}
  - {dst: /etc/tuneping, type: dir, file_info: {mode: 0750}}
  - {src: .ci/package/config.toml, dst: /etc/tuneping/config.toml, type: config|noreplace, file_info: {mode: 0644}}
  - {src: docs/*.md, dst: /usr/share/doc/tuneping/, file_info: {mode: 0644}}
  - {src: LICENSE, dst: /usr/share/doc/tuneping/copyright, file_info: {mode: 0644}}
scripts:
  postinstall: .ci/package/postinst
  preremove: .ci/package/prerm
  postremove: .ci/package/postrm
