package cli

import (
	"errors"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/internal/app"
	"github.com/tuneping/tuneping/poller/trace"
	"github.com/tuneping/tuneping/store/streamurl"
)

func probeCommand() *cobra.Command {
	var c app.Config
	cmd := printsData(&cobra.Command{
		Use:   "probe URL",
		Short: "Read one stream politely, and explain each step",
		Long: "Read one stream as the bot would, and explain each step. It exits 1 when it finds no title.\n\n" +
			"While the server runs, the probe shares its connections, its identity and its --allow-net, unless\n" +
			"given its own --allow-net. Otherwise it needs --contact for a public address. A refusal opts out a\n" +
			"station that is listed. For any other URL it is only reported, since that may be no stream at all.",
		Example: "  tuneping probe https://radio.example/live --contact you@example.org",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			q := admin.ProbeQuery{Version: currentVersion(), Contact: c.Contact, PublicURL: c.Address(), SourceIPs: c.SourceIPs}
			if q.URL, err = streamurl.Parse(args[0]); err != nil {
				return err
			}
			if err := c.ValidateBot(); err != nil {
				return usageError{err}
			}
			if cmd.Flag("allow-net").Changed {
				q.AllowNet = c.AllowNet
			}
			report, err := call(cmd, admin.Probe, q)
			if err == nil {
				err = show(cmd, report, printProbe)
			}
			if err == nil && report.Problem != "" {
				return errors.New("no title: " + report.Problem)
			}
			return err
		},
	})
	botFlags(cmd.Flags(), &c)
	return cmd
}

func printProbe(p *printer, r trace.Report) {
	for _, step := range r.Steps {
		label := map[string]string{"robots": "robots.txt", "request": "GET", "title": "title", "verdict": "status page"}[step.Kind]
		p.row(label, step.URL+": "+step.Text)
	}
	if len(r.Steps) > 0 {
		p.line("")
	}
	p.field("Leads to", strings.Join(r.Redirects, " → "))
	p.field("Server", r.Server)
	p.field("Method", r.Method)
	p.field("Source", r.Source)
	p.field("Raw title", r.RawTitle)
	p.field("Artist", r.Artist)
	p.field("Title", r.Title)
	p.field("Kind", r.Classification)
	p.field("Traffic", humanize.Comma(int64(r.Bytes))+" bytes")
}
