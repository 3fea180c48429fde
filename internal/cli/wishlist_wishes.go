package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/search/wishlist"
)

func wishlistAddCommand() *cobra.Command {
	var artist bool
	var n wishlist.NewWish
	cmd := printsData(&cobra.Command{
		Use:     "add NAME WISH",
		Short:   "Add a wish, and say what it would have done last week",
		Long:    "Add a wish: \"Artist - Title\", a whole artist, a whole title, or the id of a track or an artist.",
		Example: "  tuneping wishlist add mine 'New Order - Blue Monday'\n  tuneping wishlist add mine Queen --artist --in GB,IE",
		RunE: func(cmd *cobra.Command, args []string) error {
			if n.Text = args[1]; artist {
				n.Artist = args[1]
			}
			return ask(cmd, admin.AddWishes, admin.Wishes{Name: args[0], Wishes: []wishlist.NewWish{n}}, printAddedWish)
		},
	})
	cmd.Flags().BoolVar(&artist, "artist", false, "it is an artist, and never a song's title")
	// They are not --country and --station, or the server's TUNEPING_COUNTRY would narrow every wish.
	cmd.Flags().StringSliceVar(&n.Countries, "in", nil, "only stations in the countries with these `codes`")
	cmd.Flags().StringArrayVar(&n.Stations, "on", nil, "only this `station`; it can be repeated")
	return cmd
}

func printAddedWish(p *printer, done admin.AddedWishes) {
	preview := done.Previews[0]
	if done.Known > 0 {
		p.line("%s is on the list already.", preview.Wish.Text)
	} else {
		p.line("Added %s.", preview.Wish.Text)
	}
	if preview.Plays == 0 {
		p.line("It did not play last week.")
		return
	}
	var names []string
	for _, st := range preview.Stations[:min(3, len(preview.Stations))] {
		names = append(names, clip(st.Station.Name))
	}
	p.line("It played %s last week, on %s: %s.", count(preview.Plays, "time"), count(preview.StationCount, "station"), strings.Join(names, ", "))
}

func wishlistImportCommand() *cobra.Command {
	return printsData(&cobra.Command{
		Use:   "import NAME FILE",
		Short: "Add the wishes in a file",
		Long: "Add the wishes in lines of text, an M3U playlist, or the CSV of a Spotify or Last.fm exporter.\n" +
			"- is standard input. A file with a fault adds nothing.",
		RunE: func(cmd *cobra.Command, args []string) error {
			content, err := readFile(cmd, args[1], func(file io.Reader) ([]byte, error) {
				content, err := io.ReadAll(io.LimitReader(file, wishlist.MaxAdminFile+1))
				if len(content) > wishlist.MaxAdminFile {
					return nil, fmt.Errorf("it is larger than %d MB", wishlist.MaxAdminFile>>20)
				}
				return content, err
			})
			if err != nil {
				return err
			}
			return ask(cmd, admin.AddWishes, admin.Wishes{Name: args[0], File: content}, func(p *printer, done admin.AddedWishes) {
				p.line("%s added, %s already known.", count(done.Added.Added, "wish"), number(done.Known))
			})
		},
	})
}

func wishlistRemoveCommand() *cobra.Command {
	return printsData(&cobra.Command{
		Use:   "remove NAME [WISH...]",
		Short: "Remove wishes by their id or text, or else the whole list",
		RunE: func(cmd *cobra.Command, args []string) error {
			return ask(cmd, admin.RemoveWishes, admin.Removal{Name: args[0], Wishes: args[1:]}, func(p *printer, done admin.Removed) {
				if done.List {
					p.line("Removed the list, with %s.", count(done.Wishes, "wish"))
				} else {
					p.line("Removed %s.", count(done.Wishes, "wish"))
				}
			})
		},
	})
}
