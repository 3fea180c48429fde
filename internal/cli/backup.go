package cli

import (
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/store"
)

type backedUp struct {
	File  string `json:"file"`
	Bytes int64  `json:"bytes"`
}

func backupCommand() *cobra.Command {
	return printsData(&cobra.Command{
		Use:   "backup FILE",
		Short: "Write all data to one file",
		Long: "Write all data, as it is at one moment, to one file, or to standard output for -. The server may be running.\n" +
			"The file holds secrets, so only you can read it. It replaces an earlier backup, and no other file.",
		Example: "  tuneping backup tuneping.tar.zst",
		RunE: func(cmd *cobra.Command, args []string) error {
			name := args[0]
			if err := needData(cmd); err != nil {
				return err
			} else if out, ok := cmd.OutOrStdout().(*os.File); ok && name == "-" && term.IsTerminal(int(out.Fd())) {
				return usagef("a backup is no text for a terminal; redirect it, or give a file's name")
			} else if name != "-" && holdsOtherData(name) {
				return fmt.Errorf("%s exists and is not a backup; choose another name, or delete it first", name)
			}
			err := writeFile(cmd, name, func(out io.Writer) error {
				return connected(cmd, func(client *http.Client) error { return admin.Backup.Call(cmd.Context(), client, admin.None{}, out) })
			})
			if err != nil || name == "-" {
				return err
			}
			info, err := os.Stat(name)
			if err != nil {
				return err
			}
			return show(cmd, backedUp{name, info.Size()}, func(p *printer, done backedUp) {
				p.line("Wrote %s (%s).", done.File, humanize.Bytes(uint64(done.Bytes)))
			})
		},
	})
}

// needData keeps a mistyped --data from passing for a sound, empty store.
func needData(cmd *cobra.Command) error {
	if !store.Exists(dataDir(cmd)) {
		return fmt.Errorf("%s holds no Tuneping data; check --data", dataDir(cmd))
	}
	return nil
}

func holdsOtherData(name string) bool {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	f, err := os.Open(name)
	if err != nil {
		return true
	}
	defer f.Close()
	return !store.IsBackup(f)
}
