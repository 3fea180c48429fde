package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/store"
)

const alertsShown = 10

func statusCommand() *cobra.Command {
	return printsData(&cobra.Command{
		Use:   "status",
		Short: "Show how polling is going",
		Long: "Show stations by state and method, the last sync, traffic and its projection, the days until the\n" +
			"disk is full, faults, pending requests and recent alerts.\n\n" +
			"The disk's outlook comes from hourly samples of the data directory over a week of running.\n" +
			"You are alerted daily once fewer than 30 days or 500 MB are left.",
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
	if s.InReserve > 0 {
		p.field("In reserve", count(s.InReserve, "more station")+" of the directory, which the budget has no room for")
	}
	p.field("Directory", describeDirectory(s))
	p.field("Traffic", describeTraffic(s.Traffic, s.Running))
	p.field("Disk", describeDisk(s.Disk))
	p.field("History", count(int(s.Plays), "play")+", "+count(s.Tracks, "track"))
	p.field("MusicBrainz", describeMatching(s))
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

func size(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

func describeDirectory(s admin.Status) string {
	var parts []string
	if s.Running {
		if parts = append(parts, s.Server.Directory); s.Server.Directory == "" {
			return "off"
		}
	}
	if !s.Directory.Synced.IsZero() {
		parts = append(parts, count(s.Directory.Records, "station")+", synced "+when(s.Directory.Synced))
	} else if s.Running {
		parts = append(parts, "not synced yet")
	}
	return strings.TrimSuffix(strings.Join(append(parts, s.Directory.Problem), "; "), "; ")
}

func describeMatching(s admin.Status) string {
	m := s.MusicBrainz
	text := count(m.Matched, "track") + " matched, " + number(m.Missed) + " not found"
	switch {
	case s.Running && s.Server.MusicBrainz == "":
		return text + "; look-ups are off, or lack --contact and an --allow-net with public"
	case s.Running && m.Problem != "":
		return text + "; waiting until " + when(m.WaitingUntil) + ": " + m.Problem
	}
	return text
}

func describeTraffic(t store.Traffic, running bool) string {
	if t.Month.IsZero() {
		return ""
	}
	text := size(t.Bytes) + " in " + t.Month.Format("January")
	if running {
		text += ", heading for " + size(t.Projected)
	}
	if t.Budget == 0 {
		return text + "; there is no budget"
	}
	return text + "; the budget is " + size(t.Budget)
}

func describeDisk(d store.Disk) string {
	text := size(d.UsedBytes) + " used, " + size(d.FreeBytes) + " free"
	if d.DaysLeft == nil {
		return text + "; the days until it is full are known once the data has grown for an hour"
	}
	return text + "; full in about " + count(*d.DaysLeft, "day")
}

// tally lists counts, the largest first.
func tally[K ~string](counts map[K]int) string {
	var parts []string
	for _, k := range slices.SortedFunc(maps.Keys(counts), func(a, b K) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		parts = append(parts, humanize.Comma(int64(counts[k]))+" "+string(k))
	}
	return strings.Join(parts, ", ")
}
