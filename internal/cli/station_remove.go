package cli

import (
	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/httpapi/admin"
)

func stationRemoveCommand() *cobra.Command {
	cmd := stationCommand("remove", "Stop polling and showing a station until it is added again", admin.RemoveStation,
		func(p *printer, s httpapi.Station) {
			p.line("Removed %s (%s).", s.Name, s.ID)
			p.line("The directory will not bring it back, but an import can. If its operator asked, run: tuneping optout add %s", s.ID)
		})
	cmd.Long = cmd.Short + ". That brings it back with its history,\nso this is no opt-out. The directory does not bring it back."
	return cmd
}
