package store

import (
	"math"
	"slices"
	"strconv"

	bolt "go.etcd.io/bbolt"
)

// Artist is whoever leads the credit of some tracks.
type Artist struct {
	ID, Name      string
	Plays, Tracks int
	num           uint32
}

// Artist finds an artist that has plays to show.
func (s *Store) Artist(id string) (a *Artist, found bool) {
	hash, err := strconv.ParseUint(id, 16, 64)
	s.mu.RLock()
	num := s.dict.artistByID[hashID(hash)]
	s.mu.RUnlock()
	if err == nil {
		err = s.db.View(func(tx *bolt.Tx) error {
			a = s.readArtist(tx, num)
			return nil
		})
	}
	return a, err == nil && a != nil
}

// ArtistID is the id of the artist with this comparison key.
func ArtistID(artistKey string) string { return hashOf(artistKey).String() }

// readArtist takes the name from the best written of the most played tracks. It is nil for an artist without plays.
func (s *Store) readArtist(tx *bolt.Tx, num uint32) (a *Artist) {
	const looksAt = 4
	s.mu.RLock()
	info := s.dict.artists[num]
	s.mu.RUnlock()
	var best uint8
	for _, track := range s.tracksBy(num, looksAt) {
		if t := s.readTrack(tx, track); t != nil && (a == nil || polish(t.Lead, t.Name)/polishCase > best) {
			a, best = &Artist{t.ArtistID, t.Lead, int(info.plays), int(info.tracks), num}, polish(t.Lead, t.Name)/polishCase
		}
	}
	return a
}

// ArtistTracks returns the artist's most played tracks.
func (s *Store) ArtistTracks(a *Artist, limit int) ([]*Track, error) {
	return s.Tracks(s.tracksBy(a.num, limit))
}

// AllArtistTracks returns the numbers of all the artist's tracks.
func (s *Store) AllArtistTracks(a *Artist) []TrackNum { return s.tracksBy(a.num, math.MaxInt32/2) }

func (s *Store) tracksBy(artist uint32, limit int) []TrackNum {
	top := mostPlayed{limit: limit}
	s.mu.RLock()
	for num := s.dict.artists[artist].newestTrack; num != 0; num = s.dict.tracks[num].sibling {
		top.offer(num, s.dict.tracks[num].plays)
	}
	s.mu.RUnlock()
	return top.tracks()
}

// ArtistPlays is how often, and with how many tracks, the artist with this comparison key played.
func (s *Store) ArtistPlays(artistKey string) (plays, tracks int) {
	id := hashOf(artistKey)
	s.mu.RLock()
	defer s.mu.RUnlock()
	a := s.dict.artists[s.dict.artistByID[id]]
	return int(a.plays), int(a.tracks)
}

// mostPlayed keeps the first few of the tracks offered, by plays and then by age.
type mostPlayed struct {
	limit int
	kept  []uint64 // the complement of the plays, then the number
	worst uint64   // once some were dropped
}

func (m *mostPlayed) offer(num TrackNum, plays uint32) {
	if v := uint64(^plays)<<32 | uint64(num); plays > 0 && m.limit > 0 && (m.worst == 0 || v < m.worst) {
		if m.kept = append(m.kept, v); len(m.kept) >= 2*m.limit {
			slices.Sort(m.kept)
			m.kept, m.worst = m.kept[:m.limit], m.kept[m.limit-1]
		}
	}
}

func (m *mostPlayed) tracks() (nums []TrackNum) {
	slices.Sort(m.kept)
	for _, v := range m.kept[:min(m.limit, len(m.kept))] {
		nums = append(nums, TrackNum(v&math.MaxUint32))
	}
	return nums
}
