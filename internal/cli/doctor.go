package cli

import (
	"cmp"
	"fmt"
	"net"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/internal/app"
	"github.com/tuneping/tuneping/internal/cli/doctor"
	"github.com/tuneping/tuneping/poller/wire"
)

func doctorCommand() *cobra.Command {
	var c app.Config
	cmd := printsData(&cobra.Command{
		Use:   "doctor",
		Short: "Check that operators can reach and verify this instance",
		Long: "Check the running server's settings, or else those that serve would take. It exits 1 when a check fails.\n\n" +
			"  Contact      It is well formed and its domain has a mail server.\n" +
			"  Public URL   Its /bot answers and names this public URL and contact.\n" +
			"  Reverse DNS  Each source address has the name --rdns-name, or one under it, which leads back to it.\n\n" +
			"Under an --allow-net without public it sends no DNS query, dials nothing outside the list, and says\n" +
			"what it skipped.",
		RunE: func(cmd *cobra.Command, _ []string) error { return runDoctor(cmd, c) },
	})
	identityFlags(cmd.Flags(), &c)
	return cmd
}

func runDoctor(cmd *cobra.Command, c app.Config) error {
	server, err := call(cmd, admin.GetServer, admin.None{})
	if err != nil {
		return err
	}
	c.PublicURL = c.Address()
	whose := "The server is not running, so these are the settings from the flags and the environment."
	if server != nil {
		whose = "These are the settings of the running server."
		c.Contact, c.AbuseContact, c.PublicURL, c.RDNSName = server.Contact, server.AbuseContact, server.PublicURL, server.RDNSName
		c.SourceIPs, c.NextSourceIPs = nil, nil
		for _, addr := range slices.Concat(server.SourceIPs, server.NextSourceIPs) {
			c.SourceIPs = append(c.SourceIPs, addr.String())
		}
		if !cmd.Flags().Changed("allow-net") {
			c.AllowNet = cmp.Or(server.AllowNet, c.AllowNet)
		}
	}
	allow, err := wire.ParseAllowList(c.AllowNet)
	if err != nil {
		return usagef("--allow-net: %w", err)
	}
	stop := showProgress(cmd, "checking")
	checks := doctor.Doctor{Allow: allow, Resolver: net.DefaultResolver}.Examine(cmd.Context(), doctor.Settings{
		Contact: c.Contact, AbuseContact: c.AbuseContact, PublicURL: c.PublicURL, RDNSName: c.RDNSName,
		SourceIPs: slices.Concat(c.SourceIPs, c.NextSourceIPs),
	})
	stop()
	err = show(cmd, checks, func(p *printer, checks []doctor.Check) {
		p.line("%s", whose)
		for _, check := range checks {
			p.row(string(check.Result), check.Name, check.Detail)
		}
	})
	if failed := slices.DeleteFunc(checks, func(c doctor.Check) bool { return c.Result != doctor.Failed }); len(failed) > 0 {
		return fmt.Errorf("%s failed; start with the %s", count(len(failed), "check"), failed[0].Name)
	}
	return err
}
