package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
)

func stationListCommand() *cobra.Command {
	var f admin.StationFilter
	var limit uint
	states := strings.ReplaceAll(strings.Trim(fmt.Sprint(admin.States()), "[]"), " ", ", ")
	cmd := printsData(&cobra.Command{
		Use:   "list [WORDS...]",
		Short: "List the stations, or those with some words in their name",
		Long: "List the stations, or those with some words in their name. Those that opted out are left out.\n\n" +
			"A station is new (not read yet), ok, no-titles, paused, failing, retired, waiting (no room in the\n" +
			"budget) or unlisted (it left the directory).",
		Example: "  tuneping station list --state failing",
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.State != "" && !slices.Contains(admin.States(), f.State) {
				return usagef("--state must be one of %s", states)
			}
			f.Text, f.Limit = strings.Join(args, " "), int(limit)
			return ask(cmd, admin.ListStations, f, printStations)
		},
	})
	cmd.Flags().StringVar(&f.Country, "country", "", "only those in the country with this `code`")
	cmd.Flags().StringVar(&f.Tag, "tag", "", "only those with this `tag`")
	cmd.Flags().StringVar((*string)(&f.State), "state", "", "only those in this `state`: "+states)
	cmd.Flags().BoolVar(&f.Followed, "followed", false, "only those that are followed")
	cmd.Flags().UintVar(&limit, "limit", 0, "the most stations (default: all)")
	return cmd
}

func printStations(p *printer, list []admin.Station) {
	if len(list) == 0 {
		p.line("No stations. `tuneping station add` and `tuneping station import` add some.")
		return
	}
	p.row("ID", "NAME", "COUNTRY", "STATE", "STREAM URL")
	for _, s := range list {
		p.row(s.ID, clip(s.Name), s.Country, string(s.State), s.StreamURL)
	}
}
