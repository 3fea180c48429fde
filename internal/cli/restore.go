package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/internal/app"
	"github.com/tuneping/tuneping/store"
)

func restoreCommand() *cobra.Command {
	var replace bool
	cmd := printsData(&cobra.Command{
		Use:   "restore FILE",
		Short: "Bring back the data in a backup",
		Long: "Bring back the data in a backup, or in standard input for -. Stop the server first.\n" +
			"Nothing changes until the whole file is verified. Opt-outs made since the backup stay in force.",
		Example: "  tuneping restore tuneping.tar.zst --replace",
		RunE: func(cmd *cobra.Command, args []string) error {
			done, err := readFile(cmd, args[0], func(backup io.Reader) (store.Restored, error) {
				return app.Restore(cmd.Context(), dataDir(cmd), backup, replace)
			})
			if err != nil {
				return err
			}
			return show(cmd, done, printRestored)
		},
	})
	cmd.Flags().BoolVar(&replace, "replace", false, "set aside the data that is there")
	return cmd
}

func printRestored(p *printer, done store.Restored) {
	p.line("Restored %s and %s from the backup of %s.", count(done.Stations, "station"), count(int(done.Plays), "play"), when(done.Taken))
	for _, problem := range done.Problems {
		p.line("Already when the backup was taken: %s", problem)
	}
	if len(done.Kept) > 0 {
		p.line("Kept %s made since:", count(len(done.Kept), "opt-out"))
		for _, key := range done.Kept {
			p.line("  %s", key)
		}
	}
	if done.Purged > 0 {
		p.line("Deleted again %s that had been purged.", count(done.Purged, "play"))
	}
	if done.Unreadable != "" {
		p.line("Opt-outs made since the backup may be missing, or lifted ones back, because %s.", done.Unreadable)
		p.line("Go through `tuneping optout list` before you start the server.")
	}
	if done.SetAside == "" {
		p.line("There was no data here, so add any opt-outs made since the backup before you start the server.")
	} else {
		p.line("The data from before is in %s. Delete that when you no longer need it.", done.SetAside)
	}
}
