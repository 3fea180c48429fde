package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

func stationAddCommand() *cobra.Command {
	var d store.Details
	var statusURL string
	cmd := printsData(&cobra.Command{
		Use:     "add URL",
		Short:   "Add one station and print its id",
		Long:    "Add one station and print its id. A URL that is already listed keeps its id, and one that opted out is refused.",
		Example: "  tuneping station add https://radio.example/live --name 'Radio Example' --country DE",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if d.URL, err = streamurl.Parse(args[0]); err != nil {
				return err
			}
			if err := d.StatusURL.UnmarshalText([]byte(statusURL)); err != nil {
				return fmt.Errorf("--status-url: %w", err)
			}
			return ask(cmd, admin.AddStation, d, func(p *printer, s httpapi.Station) { p.line("%s", s.ID) })
		},
	})
	cmd.Flags().StringVar(&d.Name, "name", "", "its `name` (default: the host)")
	cmd.Flags().StringVar(&d.Country, "country", "", "its country, as a two-letter `code`")
	cmd.Flags().StringVar(&statusURL, "status-url", "", "the `URL` of the status endpoint that its operator prefers")
	return cmd
}
