package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/optout"
)

func optoutImportCommand() *cobra.Command {
	var o optout.Options
	cmd := printsData(&cobra.Command{
		Use:   "import FILE",
		Short: "Opt out a list of targets, or what a saved e-mail names",
		Long: "Opt out a list (one target a line, or CSV) or what a saved e-mail (.eml) names. FILE may be -.\n" +
			"From an e-mail it takes the hosts and URLs that cover a listed station, and reports the rest.",
		Example: "  tuneping optout import request.eml --dry-run",
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := readFile(cmd, args[0], optout.ReadFile)
			if err != nil {
				return err
			}
			added, err := call(cmd, admin.ImportOptOuts, admin.TargetFile{File: file, Options: o})
			if err == nil {
				err = show(cmd, added, printAdded(&o))
			}
			if err == nil && len(added.Targets) == 0 {
				return errors.New("nothing was opted out; read the e-mail, and give its host to `tuneping optout add`")
			}
			return err
		},
	})
	optoutFlags(cmd, &o)
	return cmd
}
