package cli

import (
	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/internal/app"
)

func demoCommand() *cobra.Command {
	c := app.Config{AllowNet: "127.0.0.0/8"}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Serve simulated stations, with no network and no data left behind",
		Args:  argsOfUse,
		RunE:  func(cmd *cobra.Command, _ []string) error { return runServer(cmd, c, app.Demo) },
	}
	listenFlag(cmd.Flags(), &c)
	return cmd
}
