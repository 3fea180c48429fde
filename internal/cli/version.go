package cli

import (
	"cmp"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/store"
)

// version is set by the linker alone: -ldflags "-X github.com/tuneping/tuneping/internal/cli.version=1.2.3".
var version string

func currentVersion() string {
	built := ""
	// An untagged checkout is stamped v0.0.0-<date>-<commit>, which tells an operator nothing.
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" && !strings.HasPrefix(info.Main.Version, "v0.0.0-") {
		built = info.Main.Version
	}
	return strings.TrimPrefix(cmp.Or(version, built, "0.1.0"), "v")
}

func versionCommand() *cobra.Command {
	type build struct {
		Version    string `json:"version"`
		Go         string `json:"go"`
		DataFormat int    `json:"data_format"`
	}
	return printsData(&cobra.Command{
		Use:   "version",
		Short: "Print the version",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd, build{currentVersion(), runtime.Version(), store.FormatVersion}, func(p *printer, b build) {
				p.line("tuneping %s", b.Version)
			})
		},
	})
}
