package cli

import (
	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/optout"
)

func optoutRemoveCommand() *cobra.Command {
	return printsData(&cobra.Command{
		Use:   "remove TARGET...",
		Short: "Lift an exclusion at its operator's wish",
		Long: "Lift an exclusion. Its stations come back with their history.\n" +
			"Once a host that refused the bot is lifted, refusals on it count per URL.",
		RunE: func(cmd *cobra.Command, args []string) error { return ask(cmd, admin.RemoveOptOuts, args, printLifted) },
	})
}

func printLifted(p *printer, lifted optout.Lifted) {
	for _, e := range lifted.Exclusions {
		p.line("Lifted the %s %s (%s).", e.Scope, e.Target, e.Cause)
	}
	p.line("%s came back.", count(len(lifted.Back), "station"))
	printNamed(p, lifted.Back)
	if len(lifted.StillOut) > 0 {
		p.line("Still out under another exclusion: %s.", count(len(lifted.StillOut), "station"))
	}
	printSome(p, lifted.StillOut, func(s optout.StillOut) { p.row("", s.ID, clip(s.Name), admin.Explain(s.Exclusion)) })
}
