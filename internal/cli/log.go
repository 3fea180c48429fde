package cli

import (
	"errors"
	"net"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/poller/policy"
)

func logCommand() *cobra.Command {
	var since moment
	var hourly bool
	cmd := printsData(&cobra.Command{
		Use:   "log HOST|ADDRESS",
		Short: "Show what the bot asked of a server",
		Long: "Show what the bot asked of a server: connections for 7 days, hourly totals for 30. A host covers its\n" +
			"subdomains. Beyond 200,000 rows, or when a log file is damaged, it prints what it has, says so and exits 1.",
		Example: "  tuneping log stream.example.net --since 2h",
		RunE: func(cmd *cobra.Command, args []string) error {
			q := admin.LogQuery{Target: args[0], Since: since.Time}
			if hourly {
				return showLog(cmd, admin.ShowHourlyLog, q, printHours)
			}
			return showLog(cmd, admin.ShowLog, q, printConnections)
		},
	})
	cmd.Flags().Var(&since, "since", "the earliest `time`: 90m, 7d, 2027-01-31 or RFC 3339")
	cmd.Flags().BoolVar(&hourly, "hourly", false, "show totals by hour, which are kept longer")
	return cmd
}

func showLog[Row any](cmd *cobra.Command, route admin.Route[admin.LogQuery, admin.Log[Row]], q admin.LogQuery, text func(*printer, []Row)) error {
	log, err := call(cmd, route, q)
	if err != nil {
		return err
	}
	err = show(cmd, log.Rows, func(p *printer, rows []Row) {
		if len(rows) > 0 {
			text(p, rows)
			return
		}
		p.line("No connection is logged. Each is kept for %.0f days, and hourly totals for %.0f.",
			policy.KeepConnections.Hours()/24, policy.KeepHourlyTotals.Hours()/24)
	})
	if err == nil && log.Incomplete != "" {
		return errors.New(log.Incomplete)
	}
	return err
}

func printConnections(p *printer, list []admin.Connection) {
	p.row("TIME", "ADDRESS", "HOST", "STATUS", "BYTES", "ENDPOINT")
	for _, c := range list {
		status := strconv.Itoa(c.Status)
		if c.Status == 0 {
			status = "none"
		}
		p.row(when(c.Time), addressOf(c.Asked), c.Host, status, strconv.Itoa(c.Bytes), c.Endpoint)
	}
}

func printHours(p *printer, list []admin.Hour) {
	p.row("HOUR", "ADDRESS", "HOST", "CONNECTIONS", "FAILED", "BYTES", "ENDPOINT")
	for _, h := range list {
		p.row(when(h.Hour), addressOf(h.Asked), h.Host, strconv.Itoa(h.Connections), strconv.Itoa(h.Failures),
			strconv.FormatInt(h.Bytes, 10), h.Endpoint)
	}
}

func addressOf(a admin.Asked) string { return net.JoinHostPort(a.Address, strconv.Itoa(int(a.Port))) }
