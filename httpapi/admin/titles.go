package admin

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/store"
)

// Titles reads each station's titles by its habits.
type Titles interface {
	Parse(st *store.Station, raw string, ad bool) store.Title
	Habits(st *store.Station) store.StationHabits
	// Tell replaces the admin's override, and reads the station's history again.
	Tell(ctx context.Context, st *store.Station, o store.Override) error
	// Study learns from the stations' history, and reads it again where their habits changed.
	Study(ctx context.Context, stations []*store.Station) (changed int, err error)
	// Reindex is Study that reads all of it again. nil is every station.
	Reindex(ctx context.Context, stations []*store.Station) (changed int, err error)
	// Prune forgets what was learned from history that was purged.
	Prune(ctx context.Context) error
}

// Reindexed is what a replay of the title rules did.
type Reindexed struct {
	Changed int `json:"plays_changed"`
	Tracks  int `json:"tracks"`
}

func (c Config) reindex(ctx context.Context, names []string) (done Reindexed, err error) {
	stations, err := c.findAll(names)
	if err == nil {
		done.Changed, err = c.Titles.Reindex(ctx, stations)
	}
	if err == nil && stations == nil {
		err = c.Search.Rebuild(ctx)
	}
	done.Tracks = c.Store.Totals(time.Now()).Tracks
	return done, err
}

// pruned follows an opt-out, which may have purged history.
func (c Config) pruned(added optout.Added, err error) (optout.Added, error) {
	if err == nil && added.Purged > 0 {
		err = c.Titles.Prune(context.Background())
	}
	return added, err
}

// HabitNames names what an Override can say.
func HabitNames() []string { return []string{"title-order", "prefix", "suffix", "slogan"} }

// overridden is o with what the edit sets and releases.
func overridden(o store.Override, e Edit) (_ store.Override, changed bool, err error) {
	changed = e.Habits != store.Override{} || slices.ContainsFunc(HabitNames(), func(name string) bool { return slices.Contains(e.Release, name) })
	override(&o.TitleFirst, e.Habits.TitleFirst, slices.Contains(e.Release, "title-order"))
	for name, lists := range map[string][2]**[]string{
		"prefix": {&o.Prefixes, &e.Habits.Prefixes}, "suffix": {&o.Suffixes, &e.Habits.Suffixes}, "slogan": {&o.Slogans, &e.Habits.Slogans},
	} {
		given := *lists[1]
		if given != nil {
			given = new(slices.DeleteFunc(append([]string{}, *given...), func(text string) bool { return strings.TrimSpace(text) == "" }))
			if len(*given) > maxHabits || slices.ContainsFunc(*given, func(text string) bool { return len(text) > maxHabitBytes }) {
				return o, false, badInput("--%s takes up to %d texts of up to %d bytes", name, maxHabits, maxHabitBytes)
			}
		}
		override(lists[0], given, slices.Contains(e.Release, name))
	}
	return o, changed, nil
}

const maxHabits, maxHabitBytes = 50, 500

func override[T any](field **T, given *T, release bool) {
	if given != nil || release {
		*field = given
	}
}
