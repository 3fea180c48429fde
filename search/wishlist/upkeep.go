package wishlist

import (
	"context"
	"slices"
	"time"
)

const upkeepEvery = 10 * time.Minute

// keep drops what has expired, and shares out the followed stations again.
func (s *Service) keep(ctx context.Context) {
	tick := time.NewTicker(upkeepEvery)
	defer tick.Stop()
	for {
		s.mu.Lock()
		for _, l := range s.lists {
			s.expire(l)
		}
		s.mu.Unlock()
		if err := s.shareFollows(); err != nil {
			s.Log.Error("cannot save which stations wishlists follow", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		case <-s.refollow:
		}
	}
}

func (s *Service) expire(l *list) {
	now := s.Store.SureNow()
	unused := min(now.Sub(l.Opened), now.Sub(l.Delivered))
	// While visitors' lists are off nobody can use them, and they wait.
	if !l.Admin && !s.VisitorsOff && (unused > KeepUnused || unused > KeepEmpty && len(l.wishes)+len(l.Follows)+len(l.Destinations)+len(l.alerts) == 0) {
		s.remove(l)
		return
	}
	// The newest alert stays, so that numbers keep rising.
	for len(l.alerts) > 1 {
		a := l.alerts[0]
		if age := now.Sub(a.First); age < 24*time.Hour+tooLate || age < KeepAlerts && len(l.alerts) <= ShownAlerts {
			break
		}
		s.alertRows.Delete(l.ID + "/" + a.ID)
		delete(l.alertIDs, a.ID)
		l.alerts[0], l.alerts = nil, l.alerts[1:]
	}
	lapsed := func(d *destination) bool { return d.CodeHash != "" && time.Since(d.Added) > ConfirmWithin }
	if slices.ContainsFunc(l.Destinations, lapsed) {
		l.Destinations = slices.DeleteFunc(l.Destinations, lapsed)
		s.save(l)
	}
}
