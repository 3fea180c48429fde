package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/store"
)

// stationCommand is a command that does one thing with one station.
func stationCommand[Out any](name, short string, route admin.Route[admin.StationRef, Out], text func(*printer, Out)) *cobra.Command {
	return printsData(&cobra.Command{
		Use:   name + " STATION",
		Short: short,
		RunE: func(cmd *cobra.Command, args []string) error {
			return ask(cmd, route, admin.StationRef{Station: args[0]}, text)
		},
	})
}

func stationShowCommand() *cobra.Command {
	cmd := stationCommand("show", "Show a station with its title, or why it has none", admin.ShowStation, printStation)
	cmd.Long = cmd.Short + ". Of one that opted out, only the exclusion is shown."
	return cmd
}

func printStation(p *printer, s admin.Station) {
	p.field("Name", s.Name)
	p.field("Id", s.ID)
	p.field("Stream URL", s.StreamURL)
	p.field("Status URL", s.StatusURL)
	p.field("Home page", s.Homepage)
	p.field("Country", s.Country)
	p.field("Tags", strings.Join(s.Tags, ", "))
	p.field("Corrected", strings.Join(s.Corrected, ", "))
	printHabits(p, s.Habits)
	if s.Followed {
		p.field("Followed", "yes")
	}
	p.field("State", string(s.State))
	p.field("Method", s.Method)
	p.field("Source", s.Source)
	if s.Failures > 0 {
		p.field("Failures", strconv.Itoa(s.Failures)+" in a row")
	}
	p.field("Next try", when(s.NextTry))
	switch row := s.NowPlaying; {
	case row != nil && s.Why == "":
		p.field("On air", row.RawTitle)
		p.field("First seen", when(row.ObservedAt))
		p.field("Remark", s.Reason)
	case row != nil:
		p.field("Last title", row.RawTitle)
		p.field("Last seen", when(row.ConfirmedAt))
	}
	p.field("No title", s.Why)
	if s.Exclusion != nil {
		p.field("Note", s.Exclusion.Note)
	}
}

func printHabits(p *printer, h store.StationHabits) {
	habit := func(name, value string, learned, told bool) {
		if told {
			p.field(name, value+" (set)")
		} else if learned {
			p.field(name, value+" (learned)")
		}
	}
	texts := func(name string, list []string, told *[]string) {
		habit(name, cmp.Or(strings.Trim(fmt.Sprintf("%q", list), "[]"), "none"), len(list) > 0, told != nil)
	}
	now := h.Effective()
	habit("Title order", map[bool]string{true: "title-first", false: "artist-first"}[now.TitleFirst], now.TitleFirst, h.Told.TitleFirst != nil)
	texts("Prefixes", now.Prefixes, h.Told.Prefixes)
	texts("Suffixes", now.Suffixes, h.Told.Suffixes)
	texts("Slogans", now.Slogans, h.Told.Slogans)
}
