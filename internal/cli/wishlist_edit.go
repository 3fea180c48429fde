package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/search/notify"
	"github.com/tuneping/tuneping/search/wishlist"
)

func wishlistCreateCommand() *cobra.Command {
	cmd, _ := wishlistSettingsCommand(admin.CreateWishlist)
	cmd.Use, cmd.Short = "create NAME", "Make a wishlist, whose alerts may go to any URL"
	cmd.Example = "  tuneping wishlist create mine --ntfy https://ntfy.sh/my-songs"
	return cmd
}

func wishlistEditCommand() *cobra.Command {
	cmd, e := wishlistSettingsCommand(admin.EditWishlist)
	cmd.Use, cmd.Short = "edit NAME", "Change a wishlist's settings, destinations and followed stations"
	cmd.Example = "  tuneping wishlist edit mine --quiet 22:00-07:00 --time-zone Europe/Berlin"
	cmd.Flags().StringArrayVar(&e.Drop, "drop", nil, "remove the `destination` with this id or URL")
	cmd.Flags().StringArrayVar(&e.Unfollow, "unfollow", nil, "stop following this `station`")
	return cmd
}

func wishlistSettingsCommand(route admin.Route[admin.WishlistEdit, admin.Wishlist]) (*cobra.Command, *admin.WishlistEdit) {
	var e admin.WishlistEdit
	var webhooks, topics []string
	var cooldown, daily int
	var quiet, zone string
	cmd := printsData(&cobra.Command{
		RunE: func(cmd *cobra.Command, args []string) error {
			from, until, _ := strings.Cut(strings.TrimSuffix(quiet, "off"), "-")
			e.Name, e.Settings = args[0], wishlist.Change{
				CooldownMinutes: ifGiven(cmd, "cooldown", cooldown), DailyCap: ifGiven(cmd, "daily-cap", daily),
				QuietFrom: ifGiven(cmd, "quiet", from), QuietUntil: ifGiven(cmd, "quiet", until), TimeZone: ifGiven(cmd, "time-zone", zone),
			}
			for _, url := range webhooks {
				e.Destinations = append(e.Destinations, wishlist.NewDestination{Kind: notify.Webhook, URL: url})
			}
			for _, url := range topics {
				e.Destinations = append(e.Destinations, wishlist.NewDestination{Kind: notify.Ntfy, URL: url})
			}
			return ask(cmd, route, e, printWishlist)
		},
	})
	cmd.Flags().StringArrayVar(&webhooks, "webhook", nil, "send signed alerts to this `URL`")
	cmd.Flags().StringArrayVar(&topics, "ntfy", nil, "send alerts to the ntfy topic at this `URL`")
	cmd.Flags().StringArrayVar(&e.Follow, "follow", nil, "have this `station` read more often")
	cmd.Flags().IntVar(&cooldown, "cooldown", 0, "the `minutes` that a wish rests after an alert (at first 60)")
	cmd.Flags().IntVar(&daily, "daily-cap", 0, "the most `alerts` in any 24 hours (at first 1000)")
	cmd.Flags().StringVar(&quiet, "quiet", "", "the `hours` without alerts, such as 22:00-07:00, or off")
	cmd.Flags().StringVar(&zone, "time-zone", "", "the `zone` of the quiet hours (at first UTC)")
	return cmd, &e
}

func ifGiven[T any](cmd *cobra.Command, flag string, value T) *T {
	if cmd.Flags().Changed(flag) {
		return &value
	}
	return nil
}
