package store

// LastHeard returns the track's newest play, in one country or for "" in any. It is nil where there is none.
func (s *Store) LastHeard(num TrackNum, country string) (*Play, error) {
	s.mu.RLock()
	titles := s.dict.titlesOf(num)
	s.mu.RUnlock()
	h := s.openHistory()
	defer h.close()
	records := h.ofTitles(titles, 0, endOfTime, 1, func(p record) bool {
		s.mu.RLock()
		defer s.mu.RUnlock()
		sl := s.shown(p.station)
		return sl != nil && (country == "" && sl.counts() || country != "" && sl.station.Country == country)
	})
	page, err := s.page(h.narrowed(records), records, 1, false)
	if len(page.Plays) == 0 {
		return nil, err
	}
	return &page.Plays[0], err
}
