package wishlist

import (
	"cmp"
	"slices"

	"github.com/tuneping/tuneping/search/fold"
	"github.com/tuneping/tuneping/store"
)

const (
	// PreviewDays is how far back a preview and a ranking look.
	PreviewDays = 7
	// searchDepth is how many results of a search are held against a wish; rankDepth is that for each wish of a list.
	searchDepth, rankDepth = 200, 20
)

// tracksOf finds the known tracks that a wish matches. The search only proposes; the wish's own keys decide.
func (s *Service) tracksOf(w *Wish, depth int) (nums []store.TrackNum, err error) {
	text := w.Text
	if w.Kind == KindTrack {
		song := fold.Identify(w.Artist, w.Title)
		for _, key := range credited(song) {
			if num, _ := s.Store.SongTrack(key, song.NameKey); num != 0 {
				nums = append(nums, num)
			}
		}
		text = song.Lead + " " + song.Name
	} else if a, found := s.Store.Artist(store.ArtistID(fold.Identify(w.Text, "").ArtistKey)); found && !dash.MatchString(w.Text) {
		nums = s.Store.AllArtistTracks(a)
	}
	tracks, err := s.Search.Tracks(text, depth)
	matches := w.matcher()
	for _, t := range tracks {
		if matches(t.Artist, t.Name) {
			nums = append(nums, t.Num)
		}
	}
	slices.Sort(nums)
	return slices.Compact(nums), err
}

// Preview says how often, and where, a wish would have matched lately.
func (s *Service) Preview(w *Wish) (store.Activity, error) {
	tracks, err := s.tracksOf(w, searchDepth)
	return s.Store.Activity(tracks, store.Period{Days: PreviewDays, Rolling: true}, w.allows), err
}

// Fit is how much of a list a station played lately.
type Fit struct {
	Station       *store.Station
	Wishes, Plays int
}

// BestStations ranks stations by how many of the list's wishes they played, and then by how often.
// Of a list longer than a visitor's can be, it takes the newest wishes.
func (o Owner) BestStations(limit int) ([]Fit, error) {
	l, err := o.List()
	if err != nil {
		return nil, err
	}
	wishes, byTrack := l.Wishes[:min(len(l.Wishes), MaxWishes)], map[store.TrackNum][]int{}
	var all []store.TrackNum
	for i := range wishes {
		tracks, err := o.s.tracksOf(&wishes[i], rankDepth)
		if err != nil {
			return nil, err
		}
		for _, num := range tracks {
			all, byTrack[num] = append(all, num), append(byTrack[num], i)
		}
	}
	var fits []Fit
	lastCounted := make([]*store.Station, len(wishes))
	o.s.Store.EachStationOf(all, store.Period{Days: PreviewDays, Rolling: true}, func(st *store.Station, played []store.TrackCount) {
		fit := Fit{Station: st}
		for _, track := range played {
			plays := 0
			for _, i := range byTrack[track.Track] {
				if !wishes[i].allows(st) {
					continue
				}
				if plays = track.Plays; lastCounted[i] != st {
					lastCounted[i] = st
					fit.Wishes++
				}
			}
			fit.Plays += plays
		}
		if fit.Plays > 0 {
			fits = append(fits, fit)
		}
	})
	slices.SortFunc(fits, func(a, b Fit) int {
		return cmp.Or(cmp.Compare(b.Wishes, a.Wishes), cmp.Compare(b.Plays, a.Plays), cmp.Compare(a.Station.Num, b.Station.Num))
	})
	return fits[:min(limit, len(fits))], nil
}
