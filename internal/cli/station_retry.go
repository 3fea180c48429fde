package cli

import (
	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
)

func stationRetryCommand() *cobra.Command {
	return stationCommand("retry", "Forget a station's failures, and bring it back if it was retired", admin.Retry,
		func(p *printer, s admin.Station) {
			p.line("%s starts afresh. A wait that its server asked for still holds.", s.Name)
		})
}
