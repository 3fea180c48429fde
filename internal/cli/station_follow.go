package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/poller/policy"
)

func stationFollowCommand() *cobra.Command {
	every := fmt.Sprintf("every %.0f s in place of %.0f s", policy.FollowedInterval.Seconds(), policy.StreamInterval.Seconds())
	cmd := stationCommand("follow", "Read a station's stream "+every, admin.Follow, func(p *printer, s admin.Station) {
		p.line("Following %s. Where it is read in-stream, that is now %s.", s.Name, every)
	})
	cmd.Long = fmt.Sprintf("%s, and put it first in the budget. At most %d stations.", cmd.Short, policy.MaxFollowed)
	return cmd
}

func stationUnfollowCommand() *cobra.Command {
	return stationCommand("unfollow", "Read a station at the usual interval again", admin.Unfollow, func(p *printer, s admin.Station) {
		p.line("No longer following %s.", s.Name)
	})
}
