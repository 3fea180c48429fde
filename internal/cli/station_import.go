package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/poller/directory"
)

type importReport struct {
	Format    string              `json:"format"`
	Records   int                 `json:"records"`
	Added     int                 `json:"added"`
	Updated   int                 `json:"updated"`
	Unchanged int                 `json:"unchanged"`
	Skipped   []directory.Skipped `json:"skipped"`
}

func stationImportCommand() *cobra.Command {
	return printsData(&cobra.Command{
		Use:   "import FILE",
		Short: "Add or update the stations in a file",
		Long: "Add or update the stations in radio-browser JSON, an M3U, PLS, ASX or XSPF playlist, or CSV.\n" +
			"The file may be gzipped, or - for standard input. A damaged file changes nothing.",
		Example: "  tuneping station import favourites.m3u",
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := readFile(cmd, args[0], directory.Read)
			if err != nil {
				return err
			}
			done, err := call(cmd, admin.ImportStations, file.Stations)
			if err != nil {
				return err
			}
			report := importReport{
				Format: file.Format, Records: len(file.Stations) + len(file.Skipped),
				Added: done.Added, Updated: done.Updated, Unchanged: done.Unchanged, Skipped: append([]directory.Skipped{}, file.Skipped...),
			}
			for _, out := range done.OptedOut {
				report.Skipped = append(report.Skipped, directory.Skipped{Where: file.Where(out.Index), Name: file.Stations[out.Index].Name, Reason: out.Reason})
			}
			if err := show(cmd, report, printImported); err != nil || len(file.Stations) > 0 {
				return err
			}
			return errors.New("no record has a stream URL that can be used")
		},
	})
}

func printImported(p *printer, r importReport) {
	for _, s := range r.Skipped {
		p.line("Skipped %s (%s): %s", s.Where, clip(s.Name), s.Reason)
	}
	p.line("Read %s of %s: %s added, %s updated, %s unchanged, %s skipped.",
		count(r.Records, "record"), r.Format, number(r.Added), number(r.Updated), number(r.Unchanged), number(len(r.Skipped)))
}
