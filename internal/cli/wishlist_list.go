package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/search/wishlist"
)

func wishlistListCommand() *cobra.Command {
	return printsData(&cobra.Command{
		Use:   "list [NAME]",
		Short: "List your wishlists, or all that one holds",
		RunE: func(cmd *cobra.Command, args []string) error {
			lists, err := call(cmd, admin.ListWishlists, args)
			switch {
			case err != nil:
				return err
			case len(args) > 0:
				return show(cmd, lists[0], printWishlist)
			}
			return show(cmd, lists, printWishlists)
		},
	})
}

func printWishlists(p *printer, lists []admin.Wishlist) {
	if len(lists) == 0 {
		p.line("You have no wishlist. Make one with `tuneping wishlist create NAME`.")
		return
	}
	p.row("NAME", "WISHES", "ALERTS GO TO")
	for _, l := range lists {
		var to []string
		for _, d := range l.Destinations {
			to = append(to, fmt.Sprintf("%s (%s)", d.Kind, d.State))
		}
		p.row(clip(l.Name), number(len(l.Wishes)), strings.Join(to, ", "))
	}
}

func printWishlist(p *printer, l admin.Wishlist) {
	p.field("Name", l.Name)
	p.field("Secret link", l.URL)
	p.field("Feed", l.FeedURL)
	p.field("Cool-down", count(l.CooldownMinutes, "minute"))
	p.field("Daily cap", count(l.DailyCap, "alert"))
	if l.QuietFrom != "" {
		p.field("Quiet hours", l.QuietFrom+" to "+l.QuietUntil+", "+l.TimeZone)
	}
	printDestinations(p, l.Destinations)
	for _, f := range l.Follows {
		p.field("Follows", f.Name+map[bool]string{false: " (waiting for room)"}[f.Granted])
	}
	if l.Token != "" {
		if strings.HasPrefix(l.URL, "/") {
			p.line("Put your site's address before each link.")
		}
		p.line("The two links are shown only this once. Add a wish with `tuneping wishlist add`.")
	}
	if len(l.Wishes) > 0 {
		p.line("")
		p.row("ID", "KIND", "WISH", "ONLY ON")
	}
	for _, w := range l.Wishes {
		p.row(w.ID, string(w.Kind), w.Text, strings.Join(slices.Concat(w.Countries, w.Stations), " "))
	}
}

func printDestinations(p *printer, list []wishlist.Destination) {
	for _, d := range list {
		p.field("Destination", strings.TrimSuffix(fmt.Sprintf("%s %s %s is %s: %s", d.ID, d.Kind, d.URL, d.State, d.Reason), ": "))
		p.field("Webhook secret", d.Secret)
	}
}

func wishlistTestCommand() *cobra.Command {
	return printsData(&cobra.Command{
		Use:   "test NAME",
		Short: "Send a test to each destination, and switch on again those that take it",
		RunE: func(cmd *cobra.Command, args []string) error {
			tested, err := call(cmd, admin.TestWishlist, args[0])
			if err == nil {
				err = show(cmd, tested, printDestinations)
			}
			if err == nil && len(tested) == 0 {
				return errors.New("the list has no destination; add one with `tuneping wishlist edit` and --ntfy or --webhook")
			}
			if err == nil && slices.ContainsFunc(tested, func(d wishlist.Destination) bool { return d.State != "on" }) {
				return errors.New("not every alert would arrive; `tuneping wishlist edit` adds and drops destinations")
			}
			return err
		},
	})
}
