package wishlist

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/store"
)

const (
	// tooLate is the age of a play past which nobody is told of it, even if it is still on air.
	tooLate     = 20 * time.Minute
	playsAtOnce = 1000
)

// matchPlays needs no cursor on disk: after a start it goes through the store's whole feed, and an alert that
// was made before has the same id.
func (s *Service) matchPlays(ctx context.Context) {
	closed := make(chan struct{})
	close(closed)
	for seq := uint64(0); ctx.Err() == nil; {
		more, head := s.Store.MorePlays(), s.Store.Seq()
		s.mu.Lock()
		if len(s.index.wishes) == 0 {
			seq = head
		}
		s.mu.Unlock()
		plays, next, err := s.Store.PlaysAfter(seq, playsAtOnce)
		if err != nil {
			s.Log.Error("cannot read new plays for the wishlists", "error", err)
		}
		if s.match(plays); next < head {
			more = closed
		}
		seq = next
		select {
		case <-ctx.Done():
		case <-more:
		}
	}
}

// match makes the alerts of some plays, and has them on disk before any is shown or sent.
func (s *Service) match(plays []store.Play) {
	made := s.raiseAll(plays)
	if len(made) == 0 {
		return
	}
	_ = s.Store.Flush() // the store reports a failing disk, which is no reason to keep an alert back
	s.mu.Lock()
	defer s.mu.Unlock()
	for a, l := range made {
		a.committed = true
		l.announce()
		s.startSenders(l)
	}
}

func (s *Service) raiseAll(plays []store.Play) map[*alert]*list {
	made := map[*alert]*list{}
	for i := range plays {
		if keys := s.keysOf(&plays[i]); keys != nil {
			s.mu.Lock()
			s.raise(&plays[i], keys, made)
			s.mu.Unlock()
		}
	}
	return made
}

func (s *Service) keysOf(p *store.Play) []string {
	switch {
	case time.Since(p.First) > tooLate:
	case p.Track != nil:
		keys := playKeys(p.Track.Artist, p.Track.Name)
		if !strings.EqualFold(p.Text, p.Track.Artist+" - "+p.Track.Name) {
			if own := s.Parse(p.Station, p.Raw, p.Marked); own.Kind == store.KindSong && !strings.EqualFold(own.Artist, p.Track.Artist) {
				keys = append(keys, playKeys(own.Artist, own.Name)...)
			}
		}
		return keys
	case p.Kind == store.KindUnknown && p.Text != "":
		return []string{textKey + loose(p.Text)}
	}
	return nil
}

func (s *Service) raise(p *store.Play, keys []string, made map[*alert]*list) {
	var matched map[*list][]*wish
	s.index.find(keys, func(w *wish) {
		// A new listing of a stream hears the song mid-way, and so at another time than the listings before it.
		if p.Gap == 0 && s.Store.DuplicateAmong(p, w.allows) {
			return
		}
		if l := w.list; !w.CreatedAt.After(p.First) && w.allows(p.Station) && s.active(l) && !l.resting(w, p.First) && !slices.Contains(matched[l], w) {
			if matched == nil {
				matched = map[*list][]*wish{}
			}
			matched[l] = append(matched[l], w)
		}
	})
	for l, wishes := range matched {
		if l.quiet(p.First) || l.capped(p.First) {
			continue
		}
		// Stations that list one stream give one id.
		id := "alert_" + hash("alert", fmt.Sprint(l.ID, p.Station.URL, p.First.Unix()))[:20]
		if l.alertIDs[id] {
			continue
		}
		// The narrowest wish speaks for all.
		slices.SortFunc(wishes, func(a, b *wish) int { return cmp.Or(cmp.Compare(b.Kind, a.Kind), cmp.Compare(a.ID, b.ID)) })
		a := &alert{ID: id, Number: l.lastAlert() + 1, Wish: wishes[0].Wish, Station: p.Station.ID, First: p.First, Made: time.Now().UTC()}
		for _, w := range wishes {
			a.Wishes = append(a.Wishes, w.ID)
		}
		for _, d := range l.Destinations {
			if d.on() {
				a.Unsent = append(a.Unsent, &delivery{Destination: d.ID})
			}
		}
		l.remember(a)
		s.saveAlert(l, a)
		made[a] = l
	}
}

// resting goes by the times of plays, not by the clock, so that going through them again gives the same alerts.
func (l *list) resting(w *wish, at time.Time) bool {
	return l.CooldownMinutes > 0 && !w.alerted.IsZero() && at.Sub(w.alerted) < time.Duration(l.CooldownMinutes)*time.Minute
}

func (l *list) quiet(at time.Time) bool {
	if l.QuietFrom == l.QuietUntil {
		return false
	}
	clock := at.In(l.zone).Format(clockLayout)
	if l.QuietFrom < l.QuietUntil {
		return l.QuietFrom <= clock && clock < l.QuietUntil
	}
	return l.QuietFrom <= clock || clock < l.QuietUntil
}

func (l *list) capped(at time.Time) bool {
	return len(l.alerts) >= l.DailyCap && at.Sub(l.alerts[len(l.alerts)-l.DailyCap].First) < 24*time.Hour
}
