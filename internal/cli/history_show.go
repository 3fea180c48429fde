package cli

import (
	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/httpapi/admin"
)

func historyShowCommand() *cobra.Command {
	from, to := moment{}, moment{endOfDay: true}
	var limit uint
	cmd := printsData(&cobra.Command{
		Use:     "show STATION",
		Short:   "List what a station played, newest first",
		Example: "  tuneping history show 'Radio Example' --from 2h",
		RunE: func(cmd *cobra.Command, args []string) error {
			if !to.IsZero() && to.Before(from.Time) {
				return usagef("--to is before --from")
			}
			q := admin.HistoryQuery{StationRef: admin.StationRef{Station: args[0]}, From: from.Time, To: to.Time, Limit: int(limit)}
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
	cmd.Flags().Var(&from, "from", "the earliest `time`: 90m, 7d, 2027-01-31 or RFC 3339")
	cmd.Flags().Var(&to, "to", "the latest `time`")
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
