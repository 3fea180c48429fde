package cli

import (
	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/optout"
)

// stationsShown is how many stations an answer names. --json has them all.
const stationsShown = 20

func optoutAddCommand() *cobra.Command {
	var o optout.Options
	cmd := printsData(&cobra.Command{
		Use:   "add TARGET...",
		Short: "Opt out a host, an address, a URL or a station id",
		Long: "Opt out a host with its subdomains, an address, a stream URL or a station id, as pasted from an\n" +
			"e-mail. It holds when the command returns. One bad target changes nothing.",
		Example: "  tuneping optout add stream.example.net --note 'asked by e-mail'",
		RunE: func(cmd *cobra.Command, args []string) error {
			return ask(cmd, admin.AddOptOuts, admin.Targets{Targets: args, Options: o}, printAdded(&o))
		},
	})
	optoutFlags(cmd, &o)
	return cmd
}

func optoutFlags(cmd *cobra.Command, o *optout.Options) {
	cmd.Flags().StringVar(&o.Note, "note", "", "a `text` to keep with the exclusion")
	cmd.Flags().BoolVar(&o.Purge, "purge", false, "also delete the stations' history, for good")
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "say what would happen, and change nothing")
}

func printAdded(o *optout.Options) func(*printer, optout.Added) {
	return func(p *printer, added optout.Added) {
		excluded, removed := "Excluded", "Removed"
		if o.DryRun {
			excluded, removed = "Would exclude", "Would remove"
		}
		for _, t := range added.Targets {
			if t.Already {
				p.line("The %s %s was already excluded.", t.Scope, t.Target)
			} else {
				p.line("%s the %s %s.", excluded, t.Scope, t.Target)
			}
			for _, remark := range t.Remarks {
				p.line("  %s", remark)
			}
		}
		for _, n := range added.NotTaken {
			p.line("Not taken: %s: %s", n.Text, n.Reason)
		}
		p.line("%s %s.", removed, count(added.Removed, "station"))
		printNamed(p, added.Stations)
		switch {
		case o.DryRun:
			p.line("This was a dry run; nothing was changed.")
		case o.Purge:
			p.line("Deleted %s.", count(added.Purged, "play"))
		}
	}
}

func printNamed(p *printer, list []optout.Named) {
	printSome(p, list, func(s optout.Named) { p.row("", s.ID, clip(s.Name), s.URL) })
}

func printSome[T any](p *printer, list []T, row func(T)) {
	for _, v := range list[:min(len(list), stationsShown)] {
		row(v)
	}
	if more := len(list) - stationsShown; more > 0 {
		p.line("  and %d more", more)
	}
}
