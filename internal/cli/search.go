package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
)

func searchCommand() *cobra.Command {
	var q admin.Query
	cmd := printsData(&cobra.Command{
		Use:     "search QUERY...",
		Short:   "Find a song on air now, and among the tracks ever played",
		Long:    "Find a song on air now, then among the tracks ever played. JSON is {on_air, truncated, tracks}.",
		Example: "  tuneping search daft punk",
		RunE: func(cmd *cobra.Command, args []string) error {
			if q.Text = strings.TrimSpace(strings.Join(args, " ")); q.Text == "" || q.Limit < 1 {
				return usagef("give some words to search for, and a --limit of 1 or more")
			}
			return ask(cmd, admin.Search, q, printFound)
		},
	})
	cmd.Flags().StringVar(&q.Country, "country", "", "only what is on air in the country with this `code`")
	cmd.Flags().IntVar(&q.Limit, "limit", 20, "the most results of each kind")
	return cmd
}

func printFound(p *printer, found admin.Found) {
	if len(found.OnAir) == 0 {
		p.line("Nothing on air matches.")
	} else {
		p.row("ON AIR", "STATION", "COUNTRY", "SINCE", "STATION ID")
	}
	for _, row := range found.OnAir {
		p.row(row.RawTitle, clip(row.Station.Name), row.Station.Country, when(row.StartedAt), row.Station.ID)
	}
	if found.Truncated {
		p.line("There are more; raise --limit.")
	}
	p.line("")
	if len(found.Tracks) == 0 {
		p.line("No track matches.")
	} else {
		p.row("TRACK", "PLAYED", "TRACK ID")
	}
	for _, t := range found.Tracks {
		p.row(t.ArtistCredit+" - "+t.Title, count(t.Plays, "time"), t.ID)
	}
}
