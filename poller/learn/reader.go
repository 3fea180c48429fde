// Package learn finds out how each station writes its titles, and reads them accordingly.
package learn

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"sync"

	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/store"
)

// record is what is kept for one station.
type record struct {
	store.StationHabits
	// Stale says that history has yet to be replayed with these habits.
	Stale bool `json:"stale,omitempty"`
}

// Reader parses titles with their stations' habits.
type Reader struct {
	store *store.Store
	log   *slog.Logger
	table store.Table[record]

	// working is held while habits change or history is replayed, so that a replay sees one set of habits.
	working sync.Mutex

	mu      sync.RWMutex
	records map[string]record // by station id
}

// Open loads the habits.
func Open(s *store.Store, log *slog.Logger) (*Reader, error) {
	table := store.NewTable[record](s, "habits")
	records, err := table.All()
	if err != nil {
		return nil, fmt.Errorf("reading the stations' habits: %w", err)
	}
	return &Reader{store: s, log: log, table: table, records: records}, nil
}

// Parse is title.Parse for a station with its habits. It is safe for concurrent use.
func (r *Reader) Parse(st *store.Station, raw string, ad bool) store.Title {
	return title.Parse(raw, ad, withHabits(st, r.Habits(st).Effective()))
}

func withHabits(st *store.Station, h store.Habits) title.Station {
	return title.Station{
		Name: st.Name, Country: st.Country, Language: st.Language,
		TitleFirst: h.TitleFirst, Prefixes: h.Prefixes, Suffixes: h.Suffixes, Slogans: h.Slogans,
	}
}

// Habits is what was learned and told of a station. Its lists are shared, and must not be changed.
func (r *Reader) Habits(st *store.Station) store.StationHabits { return r.get(st.ID).StationHabits }

// Tell replaces the admin's override, commits it, and applies it to the station's history.
func (r *Reader) Tell(ctx context.Context, st *store.Station, o store.Override) error {
	r.working.Lock()
	defer r.working.Unlock()
	r.put(st.ID, record{store.StationHabits{Learned: r.Habits(st).Learned, Told: o}, true})
	if err := r.store.Flush(); err != nil {
		return err
	}
	_, err := r.replay(ctx, []*store.Station{st})
	return err
}

// Reindex studies the stations, or all for nil, replays their history, and returns how many plays changed.
func (r *Reader) Reindex(ctx context.Context, stations []*store.Station) (changed int, err error) {
	r.working.Lock()
	defer r.working.Unlock()
	studied := stations
	if stations == nil {
		studied = r.store.Stations()
	}
	if err := r.studyAll(ctx, studied); err != nil {
		return 0, err
	}
	return r.replay(ctx, stations)
}

// Study is Reindex that replays only the history of stations whose habits changed.
func (r *Reader) Study(ctx context.Context, stations []*store.Station) (changed int, err error) {
	r.working.Lock()
	defer r.working.Unlock()
	if err := r.studyAll(ctx, stations); err != nil {
		return 0, err
	}
	if stale := r.stations(func(rec record) bool { return rec.Stale }); stale != nil {
		return r.replay(ctx, stale)
	}
	return 0, nil
}

func (r *Reader) studyAll(ctx context.Context, stations []*store.Station) (err error) {
	for i := 0; i < len(stations) && err == nil; i++ {
		if err = ctx.Err(); err == nil {
			_, err = r.study(stations[i])
		}
	}
	return err
}

// Prune forgets what was learned of stations that have no history left. Call it after a purge.
func (r *Reader) Prune(ctx context.Context) error {
	r.working.Lock()
	defer r.working.Unlock()
	var silent []*store.Station
	for _, st := range r.stations(func(rec record) bool { return !reflect.ValueOf(rec.Learned).IsZero() }) {
		plays, err := r.store.NowPlaying(st.Num)
		if err != nil {
			return err
		}
		if len(plays) == 0 {
			silent = append(silent, st)
		}
	}
	if len(silent) == 0 {
		return nil
	}
	// A hidden station shows no plays either; only a replay reaches them.
	_, err := r.replay(ctx, silent)
	return err
}

// replay rereads the stations' history, or all for nil. What was learned from a history that is gone goes too.
func (r *Reader) replay(ctx context.Context, stations []*store.Station) (changed int, err error) {
	heard := map[store.StationNum]bool{}
	changed, err = r.store.Reread(ctx, stations, func(st *store.Station, raw string, marked bool) store.Title {
		heard[st.Num] = true
		return r.Parse(st, raw, marked)
	})
	if err != nil {
		return changed, err
	}
	if stations == nil {
		stations = r.stations(func(record) bool { return true })
	}
	for _, st := range stations {
		habits := r.Habits(st)
		if !heard[st.Num] {
			habits.Learned = store.Habits{}
		}
		r.put(st.ID, record{StationHabits: habits})
	}
	return changed, r.store.Flush()
}

func (r *Reader) get(id string) record {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.records[id]
}

// put is called with r.working held.
func (r *Reader) put(id string, rec record) {
	if reflect.DeepEqual(rec, r.get(id)) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if reflect.ValueOf(rec).IsZero() {
		delete(r.records, id)
		r.table.Delete(id)
		return
	}
	r.records[id] = rec
	r.table.Put(id, rec)
}

// stations lists those, hidden ones too, whose record keep accepts. It is called with r.working held.
func (r *Reader) stations(keep func(record) bool) (stations []*store.Station) {
	for id, rec := range r.records {
		if !keep(rec) {
			continue
		}
		if st, _ := r.store.UnfilteredStation(id); st != nil {
			stations = append(stations, st)
		}
	}
	slices.SortFunc(stations, func(a, b *store.Station) int { return cmp.Compare(a.Num, b.Num) })
	return stations
}
