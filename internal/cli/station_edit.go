package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
)

func stationEditCommand() *cobra.Command {
	e := admin.Edit{Set: map[string]string{}}
	fields := strings.Join(admin.Fields(), ", ")
	cmd := printsData(&cobra.Command{
		Use:   "edit STATION",
		Short: "Correct a station, so that no import changes it back",
		Example: "  tuneping station edit 'Radio Example' --status-url https://radio.example/status-json.xsl\n" +
			"  tuneping station edit 'Radio Example' --release name",
		RunE: func(cmd *cobra.Command, args []string) error {
			e.Station = args[0]
			for _, name := range admin.Fields() {
				if f := cmd.Flag(name); f.Changed {
					e.Set[name] = f.Value.String()
				}
			}
			if slices.Contains(e.Release, "all") {
				e.Release = admin.Fields()
			}
			for _, name := range e.Release {
				if !slices.Contains(admin.Fields(), name) {
					return usagef("--release takes all, or some of %s", fields)
				}
			}
			if len(e.Set)+len(e.Release) == 0 {
				return usagef("say what to correct, such as --name or --status-url")
			}
			return ask(cmd, admin.EditStation, e, printStation)
		},
	})
	cmd.Flags().String("name", "", "its `name`")
	cmd.Flags().String("url", "", "the `URL` of its stream")
	cmd.Flags().String("status-url", "", "the `URL` of the status endpoint that its operator prefers, or '' for none")
	cmd.Flags().String("homepage", "", "the `URL` of its home page")
	cmd.Flags().String("country", "", "its country, as a two-letter `code`")
	cmd.Flags().String("tags", "", "its `tags`, comma-separated")
	cmd.Flags().StringSliceVar(&e.Release, "release", nil, "let imports change these `details` again: all, or some of "+fields)
	return cmd
}
