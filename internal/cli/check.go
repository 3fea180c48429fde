package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/store"
)

func checkCommand() *cobra.Command {
	var q admin.CheckQuery
	cmd := printsData(&cobra.Command{
		Use:   "check",
		Short: "Verify the stored data",
		Long:  "Read the main file and all history, and name each file that is damaged. The exit status is then 1.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := needData(cmd); err != nil {
				return err
			}
			done, err := call(cmd, admin.Check, q)
			if errors.Is(err, store.ErrDamaged) {
				done.Problems = []string{err.Error()}
			} else if err != nil {
				return err
			}
			if err := show(cmd, done, printChecked); err != nil || len(done.Problems) == 0 {
				return err
			}
			return fmt.Errorf("found %s; `tuneping restore` brings back a backup", count(len(done.Problems), "problem"))
		},
	})
	cmd.Flags().BoolVar(&q.Recount, "recount", false, "first count all plays afresh, after a history file was lost or put back")
	return cmd
}

func printChecked(p *printer, done store.Checked) {
	for _, problem := range done.Problems {
		p.line("%s", problem)
	}
	if len(done.Problems) == 0 {
		p.line("No damage in %s, %s and %s.", count(done.Stations, "station"), count(int(done.Plays), "play"), count(done.Files, "history file"))
	}
}
