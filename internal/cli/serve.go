package cli

import (
	"context"
	"log/slog"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tuneping/tuneping/internal/app"
)

func serveCommand() *cobra.Command {
	var c app.Config
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Poll, index and serve",
		Example: "  tuneping serve --contact you@example.org --public-url https://radio.example.org",
		Args:    argsOfUse,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runServer(cmd, c, app.Serve) },
	}
	listenFlag(cmd.Flags(), &c)
	identityFlags(cmd.Flags(), &c)
	cmd.Flags().StringVar(&c.Operator, "operator", "", "the `name` of whoever runs this instance, for /bot and the imprint")
	cmd.Flags().StringVar(&c.Alert, "alert", "", "an ntfy topic or webhook `URL` for the admin's alerts")
	return cmd
}

func listenFlag(flags *pflag.FlagSet, c *app.Config) {
	flags.StringVar(&c.Listen, "listen", "127.0.0.1:8080", "the `address` and port to serve on")
}

// identityFlags are the flags of serve that doctor checks.
func identityFlags(flags *pflag.FlagSet, c *app.Config) {
	flags.StringVar(&c.Contact, "contact", "", "the e-mail `address` that operators write to; without it no public station is polled")
	flags.StringVar(&c.AbuseContact, "abuse-contact", "", "the e-mail `address` for abuse reports (default: the contact)")
	flags.StringVar(&c.PublicURL, "public-url", "", "the `URL` at which operators reach this instance")
	flags.StringVar(&c.RDNSName, "rdns-name", "", "the reverse-DNS `name` of the source addresses")
	flags.StringSliceVar(&c.SourceIPs, "source-ip", nil, "the `addresses` to poll from (default: any)")
	flags.StringSliceVar(&c.NextSourceIPs, "next-source-ip", nil, "`addresses` to announce on /bot before polling from them")
	flags.StringVar(&c.AllowNet, "allow-net", "public", "where connections may go: public and CIDR `ranges`, comma-separated")
}

func runServer(cmd *cobra.Command, c app.Config, run func(context.Context, app.Config) error) error {
	c.DataDir, c.Version = dataDir(cmd), currentVersion()
	c.Log, c.Out = logger(cmd, slog.LevelInfo), cmd.OutOrStdout()
	if err := c.Validate(); err != nil {
		return usageError{err}
	}
	return run(cmd.Context(), c)
}
