package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/store"
)

func stationEditCommand() *cobra.Command {
	e := admin.Edit{Set: map[string]string{}}
	releasable := append(admin.Fields(), admin.HabitNames()...)
	fields := strings.Join(releasable, ", ")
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
				e.Release = releasable
			}
			for _, name := range e.Release {
				if !slices.Contains(releasable, name) {
					return usagef("--release takes all, or some of %s", fields)
				}
			}
			var err error
			if e.Habits, err = habitFlags(cmd); err != nil {
				return err
			}
			if len(e.Set)+len(e.Release) == 0 && e.Habits == (store.Override{}) {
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
	cmd.Flags().String("title-order", "", "the `order` of its titles: artist-first or title-first")
	cmd.Flags().StringArray("prefix", nil, "a `text` that it puts before titles, or '' for none; it can be repeated")
	cmd.Flags().StringArray("suffix", nil, "a `text` that it puts after titles, likewise")
	cmd.Flags().StringArray("slogan", nil, "a `title` of its own that is no song, likewise")
	cmd.Flags().StringSliceVar(&e.Release, "release", nil, "let imports and learning change these `details` again: all, or some of "+fields)
	return cmd
}

func habitFlags(cmd *cobra.Command) (o store.Override, err error) {
	if f := cmd.Flag("title-order"); f.Changed {
		order := strings.ToLower(f.Value.String())
		if o.TitleFirst = new(order == "title-first"); !*o.TitleFirst && order != "artist-first" {
			return o, usagef("--title-order is artist-first or title-first; --release title-order leaves it to be learned")
		}
	}
	for name, list := range map[string]**[]string{"prefix": &o.Prefixes, "suffix": &o.Suffixes, "slogan": &o.Slogans} {
		if given, ok := cmd.Flag(name).Value.(pflag.SliceValue); ok && cmd.Flag(name).Changed {
			*list = new(given.GetSlice())
		}
	}
	return o, nil
}
