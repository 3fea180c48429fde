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
		Long: "Add or update the stations in a file, or in standard input for -. The format is told from the content.\n" +
			"A file may be gzipped, and is UTF-8, or UTF-16 with a byte order mark.\n\n" +
			"  JSON          radio-browser's records or this API's stations: an array, one a line, or under \"data\".\n" +
			"  Playlists     M3U, PLS, ASX or XSPF: each entry's URL and name. From M3U also #RADIOBROWSERUUID,\n" +
			"                tvg-country and group-title.\n" +
			"  CSV           With , ; | or tabs. The column headed url or stream_url, and name, country, tags, homepage,\n" +
			"                status_url and radio-browser's other fields. Title rows and empty rows are passed over.\n" +
			"  A plain list  One URL a line, with a name beside it or not.\n\n" +
			"A record with a UUID replaces that station's details. One without fills in the station that has its URL.\n" +
			"A record with no usable stream URL, or one that opted out, is skipped and reported with its place and the\n" +
			"reason. Any other field that makes no sense is left empty. A file that is cut off changes nothing.\n" +
			"The limits are 250,000 stations, and 512 MB of JSON or 128 MB of other text.",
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
