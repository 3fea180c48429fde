package cli

import (
	"context"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tuneping/tuneping/internal/app"
	"github.com/tuneping/tuneping/poller/directory"
	"github.com/tuneping/tuneping/search/musicbrainz"
)

func serveCommand() *cobra.Command {
	var c app.Config
	var maxStations uint32
	var wishlists string
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Poll, index and serve",
		Example: "  tuneping serve --contact you@example.org --public-url https://radio.example.org",
		Args:    argsOfUse,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if c.WishlistsOff = strings.EqualFold(wishlists, "off"); !c.WishlistsOff && !strings.EqualFold(wishlists, "on") {
				return usagef("--visitor-wishlists is on or off")
			}
			if c.Domain != "" && !cmd.Flags().Changed("listen") {
				c.Listen = ":443"
			}
			c.Choice.MaxStations = int(maxStations)
			return runServer(cmd, c, app.Serve)
		},
	}
	listenFlag(cmd.Flags(), &c)
	identityFlags(cmd.Flags(), &c)
	cmd.Flags().StringSliceVar(&c.TrustedProxies, "trusted-proxy", nil, "the `addresses` or ranges of proxies whose X-Forwarded-For is believed")
	cmd.Flags().StringVar(&c.ACMEDirectory, "acme-directory", app.DefaultACME, "the `URL` of the authority that certifies --domain; using it accepts its terms")
	cmd.Flags().BoolVar(&c.Metrics, "metrics", false, "serve Prometheus metrics to every visitor at /metrics")
	cmd.Flags().UintVar(&c.RateLimit, "rate-limit", app.DefaultRateLimit, "the `requests` a minute that one client may make, or 0 for any")
	cmd.Flags().StringVar(&c.Operator, "operator", "", "the `name` of whoever runs this instance, for /bot and the imprint")
	cmd.Flags().StringVar(&c.Alert, "alert", "", "an ntfy topic or webhook `URL` for the admin's alerts")
	cmd.Flags().StringVar(&c.Directory, "directory", directory.Default, "the `source` of stations: mirrors' URLs, a file, or off")
	cmd.Flags().StringSliceVar(&c.Choice.Countries, "country", nil, "take only the directory's stations in the countries with these `codes`")
	cmd.Flags().StringSliceVar(&c.Choice.Tags, "tag", nil, "take only the directory's stations with one of these `tags`")
	cmd.Flags().Uint32Var(&maxStations, "max-stations", 0, "take only the `number` most popular of them (default: all)")
	cmd.Flags().StringVar(&c.Budget, "budget", "500GB", "the `size` of a month's polling traffic, or off")
	cmd.Flags().Var((*keepTime)(&c.KeepHistory), "keep-history", "delete plays older than this `time`, such as 365d (default: keep them for ever)")
	cmd.Flags().StringVar(&c.MusicBrainz, "musicbrainz", musicbrainz.Default, "the `source` of recording ids: a mirror's URL, or off")
	cmd.Flags().StringVar(&wishlists, "visitor-wishlists", "on", "whether visitors may keep wishlists: `on` or off")
	return cmd
}

func listenFlag(flags *pflag.FlagSet, c *app.Config) {
	flags.StringVar(&c.Listen, "listen", "127.0.0.1:8080", "the `address` and port to serve on")
}

// identityFlags are the flags of serve that doctor checks.
func identityFlags(flags *pflag.FlagSet, c *app.Config) {
	botFlags(flags, c)
	flags.StringVar(&c.AbuseContact, "abuse-contact", "", "the e-mail `address` for abuse reports (default: the contact)")
	flags.StringVar(&c.RDNSName, "rdns-name", "", "the reverse-DNS `name` of the source addresses")
	flags.StringSliceVar(&c.NextSourceIPs, "next-source-ip", nil, "`addresses` to announce on /bot before polling from them")
}

// botFlags say who the bot is and where it may go.
func botFlags(flags *pflag.FlagSet, c *app.Config) {
	flags.StringVar(&c.Contact, "contact", "", "the e-mail `address` that operators write to; without it no public station is polled")
	flags.StringVar(&c.PublicURL, "public-url", "", "the `URL` at which operators reach this instance; it goes into the User-Agent")
	flags.StringVar(&c.Domain, "domain", "", "the `name` that serve gets a certificate for; it then serves HTTPS, by default on :443")
	flags.StringSliceVar(&c.SourceIPs, "source-ip", nil, "the `addresses` to poll from (default: any)")
	flags.StringVar(&c.AllowNet, "allow-net", "public", "where connections may go: public and CIDR `ranges`, comma-separated; it replaces the default")
}

func runServer(cmd *cobra.Command, c app.Config, run func(context.Context, app.Config) error) error {
	c.DataDir, c.Version = dataDir(cmd), currentVersion()
	c.Log, c.Out = logger(cmd, slog.LevelInfo), cmd.OutOrStdout()
	if err := c.Validate(); err != nil {
		return usageError{err}
	}
	return run(cmd.Context(), c)
}
