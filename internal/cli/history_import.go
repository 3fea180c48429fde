package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
)

func historyImportCommand() *cobra.Command {
	return printsData(&cobra.Command{
		Use:   "import FILE",
		Short: "Add the plays in a file to history",
		Long: "Add the plays in CSV or JSON Lines with station_id, observed_at and raw_title. The file may be gzipped,\n" +
			"or - for standard input. Importing twice adds nothing, and a file with a fault changes nothing.",
		Example: "  tuneping history import history.csv",
		RunE: func(cmd *cobra.Command, args []string) error {
			done, err := upload(cmd, admin.ImportHistory, args[0])
			if err != nil {
				return err
			}
			if err := show(cmd, done, printImportedPlays); err != nil || done.Unknown == 0 || done.Added+done.Known > 0 {
				return err
			}
			return errors.New("no row has the id of a station here")
		},
	})
}

func printImportedPlays(p *printer, done admin.ImportedPlays) {
	p.line("Read %s: %s added, %s already known.", count(done.Rows, "row"), number(done.Added), number(done.Known))
	if done.Untitled > 0 {
		p.line("Skipped %s without a title.", count(done.Untitled, "row"))
	}
	if done.OptedOut > 0 {
		p.line("Skipped %s of stations that opted out.", count(done.OptedOut, "row"))
	}
	if done.Unknown > 0 {
		p.line("Skipped %s of unknown stations, such as %s. Add them with `tuneping station import`, and import this file again.",
			count(done.Unknown, "row"), strings.Join(done.UnknownStations, ", "))
	}
}
