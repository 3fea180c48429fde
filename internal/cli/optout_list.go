package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/optout"
)

func optoutListCommand() *cobra.Command {
	return printsData(&cobra.Command{
		Use:   "list",
		Short: "List the exclusions with their cause, time and evidence",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return ask(cmd, admin.ListOptOuts, admin.None{}, printExclusions)
		},
	})
}

func printExclusions(p *printer, list []optout.Entry) {
	if len(list) == 0 {
		p.line("The exclusion list is empty.")
		return
	}
	p.row("TARGET", "SCOPE", "STATIONS", "CAUSE", "SINCE", "EVIDENCE")
	for _, e := range list {
		if e.Note != "" {
			e.Evidence += "; note: " + e.Note
		}
		p.row(e.Target, string(e.Scope), strconv.Itoa(e.Stations), string(e.Cause), when(e.At), e.Evidence)
	}
}
