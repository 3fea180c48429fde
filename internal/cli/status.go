package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
)

const alertsShown = 10

func statusCommand() *cobra.Command {
	return printsData(&cobra.Command{
		Use:   "status",
		Short: "Show how polling is going",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return ask(cmd, admin.GetStatus, admin.None{}, printStatus)
		},
	})
}

func printStatus(p *printer, s admin.Status) {
	if server := s.Server; server != nil {
		p.field("Server", "running at "+server.URL+" since "+when(server.Started)+", version "+server.Version)
		p.field("User-Agent", server.UserAgent)
		p.field("Contact", cmp.Or(server.Contact, "none, so no public station is polled; restart with --contact"))
	} else {
		p.field("Server", "not running; start it with `tuneping serve`")
	}
	p.field("Data", s.DataDir)
	p.field("Stations", humanize.Comma(int64(s.Stations))+", of which "+humanize.Comma(int64(s.OnAir))+" have a title on air")
	p.field("By state", tally(s.ByState))
	p.field("By method", tally(s.ByMethod))
	p.field("History", count(int(s.Plays), "play")+", "+count(s.Tracks, "track"))
	p.field("Opted out", count(s.OptedOut, "station")+" under "+count(s.Exclusions, "exclusion"))
	p.field("Cannot write", s.Failure)
	for _, fault := range s.Damaged {
		p.field("Damaged", fault)
	}
	if len(s.Requests) > 0 {
		p.field("Requests", count(len(s.Requests), "opt-out request")+" pending, the first due "+when(s.Requests[0].Due)+
			"; see `tuneping optout requests`")
	}
	if len(s.Alerts) > 0 {
		p.line("")
		p.line("Recent alerts:")
	}
	for _, alert := range s.Alerts[:min(len(s.Alerts), alertsShown)] {
		p.row(when(alert.At), alert.Kind, alert.Text)
	}
	if more := len(s.Alerts) - alertsShown; more > 0 {
		p.line("And %d more, which --json shows.", more)
	}
}

// tally lists counts, the largest first.
func tally[K ~string](counts map[K]int) string {
	var parts []string
	for _, k := range slices.SortedFunc(maps.Keys(counts), func(a, b K) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		parts = append(parts, humanize.Comma(int64(counts[k]))+" "+string(k))
	}
	return strings.Join(parts, ", ")
}
