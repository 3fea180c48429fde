package cli

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/optout"
)

func optoutRequestsCommand() *cobra.Command {
	var all bool
	cmd := printsData(&cobra.Command{
		Use:   "requests",
		Short: "List, accept or reject the requests left on /bot",
		Long:  "List the pending requests left on /bot. Each takes effect by itself unless it is rejected.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			list, err := call(cmd, admin.ListRequests, admin.None{})
			if err != nil {
				return err
			}
			return show(cmd, slices.DeleteFunc(list, func(r optout.Request) bool { return !all && r.State != optout.Pending }), printRequests)
		},
	})
	cmd.Flags().BoolVar(&all, "all", false, "also list those that are settled")
	cmd.AddCommand(
		decideCommand("accept", "Make a request an opt-out now", admin.AcceptRequests),
		decideCommand("reject", "Keep a request from taking effect", admin.RejectRequests),
	)
	return cmd
}

func decideCommand(name, short string, route admin.Route[[]string, optout.Decided]) *cobra.Command {
	return printsData(&cobra.Command{
		Use:   name + " HOST...",
		Short: short,
		RunE: func(cmd *cobra.Command, args []string) error {
			return ask(cmd, route, args, func(p *printer, d optout.Decided) {
				for _, r := range d.Requests {
					p.line("The request for %s is %s.", r.Host, r.State)
				}
				if route == admin.AcceptRequests {
					p.line("Removed %s.", count(d.Removed, "station"))
				}
			})
		},
	})
}

func printRequests(p *printer, list []optout.Request) {
	if len(list) == 0 {
		p.line("No request is waiting.")
	}
	for _, r := range list {
		state := string(r.State) + " " + when(r.Settled)
		if r.State == optout.Pending {
			if state = "takes effect " + when(r.Due); r.Due.Before(time.Now()) {
				state = "takes effect when the server starts"
			}
		}
		p.line("%s (%s): asked %s, %s", r.Host, count(r.Stations, "station"), when(r.At), state)
		for _, words := range append([]optout.Words{r.Words}, r.Repeats...) {
			p.field("  Contact", words.Contact)
			p.field("  Message", words.Message)
		}
	}
}
