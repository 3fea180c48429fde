package cli

import (
	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/httpapi/admin"
)

func historyShowCommand() *cobra.Command {
	var span timeSpan
	var limit uint
	cmd := printsData(&cobra.Command{
		Use:     "show STATION",
		Short:   "List what a station played, newest first",
		Example: "  tuneping history show 'Radio Example' --from 2h",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := span.check(); err != nil {
				return err
			}
			q := admin.HistoryQuery{Station: args[0], From: span.from.Time, To: span.to.Time, Limit: int(limit)}
			rows, err := call(cmd, admin.ShowHistory, q)
			if err != nil {
				return err
			}
			if limit > 0 && len(rows) == q.Limit && !cmd.Flags().Changed("limit") {
				defer cmd.PrintErrf("These are the newest %d plays; --limit 0 shows all.\n", limit)
			}
			return show(cmd, rows, printHistory)
		},
	})
	span.flags(cmd.Flags())
	cmd.Flags().UintVar(&limit, "limit", 100, "the most plays, or 0 for all")
	return cmd
}

func printHistory(p *printer, rows []httpapi.Row) {
	if len(rows) == 0 {
		p.line("No plays. `tuneping station show` says how reading the station is going.")
		return
	}
	p.row("FIRST SEEN", "KIND", "TITLE")
	for _, row := range rows {
		p.row(when(row.ObservedAt), row.Classification, row.RawTitle)
	}
}
