package cli

import (
	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
)

func reindexCommand() *cobra.Command {
	return printsData(&cobra.Command{
		Use:   "reindex [STATION...]",
		Short: "Read stored titles again by the present rules",
		Long: "Read the stored titles of some stations again, by the present rules and the stations' habits.\n" +
			"Without a station it reads all, and builds the search index afresh. What was published, and when, never changes.",
		RunE: func(cmd *cobra.Command, args []string) error {
			return ask(cmd, admin.Reindex, args, func(p *printer, done admin.Reindexed) {
				p.line("%s changed. History has %s.", count(done.Changed, "play"), count(done.Tracks, "track"))
			})
		},
	})
}
