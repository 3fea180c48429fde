package wishlist

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/language"

	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
)

// Kind says what a wish is for.
type Kind string

// The kinds of wish.
const (
	KindTrack  Kind = "track"
	KindArtist Kind = "artist"
	KindText   Kind = "text"
)

// Wish is one thing to be told of. It is kept by its names, not by ids, so that it outlives a change of the title rules.
type Wish struct {
	ID        string    `json:"id"`
	Kind      Kind      `json:"kind" enum:"track,artist,text"`
	Text      string    `json:"text" doc:"The wish in one line."`
	Artist    string    `json:"artist,omitempty"`
	Title     string    `json:"title,omitempty"`
	Countries []string  `json:"countries,omitempty" doc:"Only stations in these countries."`
	Stations  []string  `json:"stations,omitempty" doc:"Only these stations, besides those of the countries."`
	CreatedAt time.Time `json:"created_at"`
}

// NewWish asks for a wish in one of five ways.
type NewWish struct {
	Text      string   `json:"text,omitempty" doc:"Artist - Title, or a whole artist, or a whole title."`
	TrackID   string   `json:"track_id,omitempty"`
	ArtistID  string   `json:"artist_id,omitempty"`
	Artist    string   `json:"artist,omitempty" doc:"With a title it is a track, and without one an artist."`
	Title     string   `json:"title,omitempty"`
	Countries []string `json:"countries,omitempty"`
	Stations  []string `json:"stations,omitempty"`
}

type wish struct {
	Wish
	list    *list
	alerted time.Time // the start of the play of its last alert
}

// maxTyped is more bytes than MaxText characters take in any encoding. Reading a name costs more than its length.
const maxTyped = 10 * MaxText

// Interpret says what a request would wish for.
func (s *Service) Interpret(n NewWish) (w Wish, err error) {
	tooLong := func() error { return badInput("a wish has at most %d characters", MaxText) }
	if max(len(n.Artist), len(n.Title), len(n.Text)) > maxTyped {
		return w, tooLong()
	}
	w = Wish{Artist: s.Repair(n.Artist), Title: s.Repair(n.Title), Text: s.Repair(n.Text)}
	if n.TrackID != "" {
		t, found := s.Store.Track(n.TrackID)
		if !found {
			return w, badInput("there is no such track")
		}
		w.Artist, w.Title = t.Artist, t.Name
	} else if n.ArtistID != "" {
		a, found := s.Store.Artist(n.ArtistID)
		if !found {
			return w, badInput("there is no such artist")
		}
		w.Artist, w.Title = a.Name, ""
	}
	switch {
	case w.Artist != "" && w.Title != "":
		song := fold.Identify(w.Artist, w.Title)
		w = Wish{Kind: KindTrack, Text: song.Artist + " - " + song.Name, Artist: song.Artist, Title: song.Name}
	case w.Artist != "":
		w.Kind, w.Text = KindArtist, w.Artist
	default:
		w = Wish{Kind: KindText, Text: cmp.Or(w.Text, w.Title)}
	}
	switch {
	case fold.Key(w.Text) == "":
		return w, badInput("a wish needs a song or an artist")
	case utf8.RuneCountInString(w.Text) > MaxText && n.TrackID+n.ArtistID == "":
		return w, tooLong()
	case w.Kind == KindText && (strings.Contains(w.Text, "://") || strings.HasPrefix(w.Text, "spotify:")):
		return w, badInput("a link cannot be a wish; write the artist and the title")
	case max(len(n.Countries), len(n.Stations)) > MaxPlaces:
		return w, badInput("a wish names at most %d countries and %d stations", MaxPlaces, MaxPlaces)
	}
	if err := s.place(&w, n); err != nil {
		return w, err
	}
	// The same wish, however it is spelled, has the same id.
	w.ID = hash("wish", strings.Join(slices.Concat(w.keys()[:1], w.Countries, w.Stations), "\n"))[:16]
	w.CreatedAt = time.Now().UTC().Truncate(time.Second)
	return w, nil
}

func (s *Service) place(w *Wish, n NewWish) error {
	for _, code := range n.Countries {
		region, err := language.ParseRegion(strings.TrimSpace(code))
		if err != nil || !region.IsCountry() {
			return badInput("%q is not a country code such as DE", code)
		}
		w.Countries = append(w.Countries, region.Canonicalize().String())
	}
	for _, id := range n.Stations {
		st, found := s.Store.Station(id)
		if !found {
			return badInput("there is no such station")
		}
		w.Stations = append(w.Stations, st.ID)
	}
	slices.Sort(w.Countries)
	slices.Sort(w.Stations)
	w.Countries, w.Stations = slices.Compact(w.Countries), slices.Compact(w.Stations)
	return nil
}

// Limited reports whether the wish is for some countries or stations only.
func (w *Wish) Limited() bool { return len(w.Countries)+len(w.Stations) > 0 }

func (w *Wish) allows(st *store.Station) bool {
	return !w.Limited() || slices.Contains(w.Countries, st.Country) || slices.Contains(w.Stations, st.ID)
}

// shownWish leaves out the stations that are hidden.
func (s *Service) shownWish(w Wish) Wish {
	w.Stations = slices.DeleteFunc(slices.Clone(w.Stations), func(id string) bool {
		_, shown := s.Store.Station(id)
		return !shown
	})
	return w
}

// Added says what became of some wishes.
type Added struct {
	// Wishes has one for each that was given, those that the list had already too.
	Wishes []Wish `json:"-"`
	Added  int    `json:"added"`
	Known  int    `json:"already_known"`
}

// Add puts wishes on the list, all or none.
func (o Owner) Add(wishes ...NewWish) (done Added, err error) {
	for _, n := range wishes {
		w, err := o.s.Interpret(n)
		if err != nil {
			return done, err
		}
		done.Wishes = append(done.Wishes, w)
	}
	return o.add(done.Wishes)
}

// Import adds the wishes in a file, all or none.
func (o Owner) Import(content []byte) (Added, error) {
	var wishes []Wish
	var most int
	if err := o.read(func(l *list) { most = entriesPerWish * l.room() }); err != nil {
		return Added{}, err
	}
	err := readFile(content, most, func(n NewWish) error {
		if len(wishes) == most {
			return tooManyEntries(most)
		}
		w, err := o.s.Interpret(n)
		wishes = append(wishes, w)
		return err
	})
	if err == nil && len(wishes) == 0 {
		err = errors.New("there is no song in it")
	}
	if err != nil {
		return Added{}, badInput("%v; nothing was added", err)
	}
	return o.add(wishes)
}

// room is how many wishes the list may hold.
func (l *list) room() int {
	if l.Admin {
		return MaxAdminWishes
	}
	return MaxWishes
}

func (o Owner) add(wishes []Wish) (done Added, err error) {
	err = o.change(func(l *list) error {
		fresh := map[string]Wish{}
		for i, w := range wishes {
			if have := l.wishes[w.ID]; have != nil {
				wishes[i] = have.Wish
			} else if _, twice := fresh[w.ID]; !twice {
				fresh[w.ID] = w
			}
		}
		most := l.room()
		if !l.Admin && o.s.visitorWishes+len(fresh) > MaxAllWishes {
			return ErrFull
		}
		if total := len(l.wishes) + len(fresh); total > most {
			return badInput("that would make %d wishes, and a list holds %d; nothing was added", total, most)
		}
		o.s.Store.Together(func() {
			for _, w := range fresh {
				o.s.wishRows.Put(l.ID+"/"+w.ID, w)
			}
		})
		for _, w := range fresh {
			o.s.insertWish(l, w)
		}
		done = Added{wishes, len(fresh), len(wishes) - len(fresh)}
		return nil
	})
	return done, err
}

// Remove takes wishes off the list by their ids, all or none.
func (o Owner) Remove(ids ...string) error {
	return o.change(func(l *list) error {
		if slices.ContainsFunc(ids, func(id string) bool { return l.wishes[id] == nil }) {
			return ErrNotFound
		}
		for _, id := range ids {
			if w := l.wishes[id]; w != nil {
				o.s.removeWish(w)
			}
		}
		return nil
	})
}

// Has reports whether the wish is on the list.
func (o Owner) Has(id string) (found bool) {
	_ = o.read(func(l *list) { found = l.wishes[id] != nil }) // a list that has gone has nothing
	return found
}

func (s *Service) insertWish(l *list, w Wish) {
	l.wishes[w.ID] = &wish{Wish: w, list: l}
	if s.index.add(l.wishes[w.ID]); !l.Admin {
		s.visitorWishes++
	}
}

func (s *Service) removeWish(w *wish) {
	delete(w.list.wishes, w.ID)
	s.wishRows.Delete(w.list.ID + "/" + w.ID)
	if s.index.remove(w); !w.list.Admin {
		s.visitorWishes--
	}
}
