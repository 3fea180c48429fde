package store

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"

	bolt "go.etcd.io/bbolt"
)

// TrackNum is a track's number inside one store. Numbers rise from 1 in the order first heard.
type TrackNum uint32

// Track is a song, however stations spell it.
type Track struct {
	Num TrackNum
	// ID and ArtistID come from the comparison keys, so they are the same on every instance.
	ID, ArtistID string
	Artist, Name string
	Plays        int
}

type hashID uint64

func hashOf(key string) hashID {
	sum := sha256.Sum256([]byte(key))
	return hashID(binary.BigEndian.Uint64(sum[:]))
}

func (id hashID) String() string { return fmt.Sprintf("%016x", uint64(id)) }

func (t *Title) trackID() hashID { return hashOf(t.ArtistKey + "\x00" + t.NameKey) }

func encodeTrack(t *Title) []byte {
	var e encoder
	e.uint(uint64(t.trackID()))
	e.uint(uint64(hashOf(t.ArtistKey)))
	e.string(t.Artist)
	e.string(t.Name)
	return e
}

// readTrack also returns a track that has no plays to show.
func (s *Store) readTrack(tx *bolt.Tx, num TrackNum) *Track {
	d := decoder{rest: tx.Bucket([]byte(tracksBucket)).Get(key32(num))}
	t := &Track{Num: num, ID: hashID(d.uint()).String(), ArtistID: hashID(d.uint()).String(), Artist: d.string(), Name: d.string()}
	if d.err != nil {
		return nil
	}
	t.Plays = s.TrackPlayCount(num)
	return t
}

// TrackPlayCount is how often the track played. A track without plays is shown nowhere.
func (s *Store) TrackPlayCount(num TrackNum) int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if int(num) >= len(s.dict.tracks) {
		return 0
	}
	return int(s.dict.tracks[num].plays)
}

// Track finds a track by its id.
func (s *Store) Track(id string) (*Track, bool) {
	hash, err := strconv.ParseUint(id, 16, 64)
	s.mu.RLock()
	num := s.dict.trackByID[hashID(hash)]
	s.mu.RUnlock()
	if err != nil || num == 0 {
		return nil, false
	}
	tracks, err := s.Tracks([]TrackNum{num})
	if err != nil || len(tracks) == 0 {
		return nil, false
	}
	return tracks[0], true
}

// Tracks looks up tracks in the order given, and leaves out those without plays.
func (s *Store) Tracks(nums []TrackNum) (tracks []*Track, err error) {
	err = s.db.View(func(tx *bolt.Tx) error {
		for _, num := range nums {
			if t := s.readTrack(tx, num); t != nil && t.Plays > 0 {
				tracks = append(tracks, t)
			}
		}
		return nil
	})
	return tracks, err
}

// LastTrack is the highest track number so far.
func (s *Store) LastTrack() TrackNum {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return TrackNum(len(s.dict.tracks) - 1)
}

// UnfilteredTracks returns the tracks numbered from first to last, for an index to follow. It includes those
// that only hidden stations played, which may come back; what the index finds must pass through Tracks.
func (s *Store) UnfilteredTracks(first, last TrackNum) (tracks []*Track, err error) {
	last = min(last, s.LastTrack())
	err = s.db.View(func(tx *bolt.Tx) error {
		for num := first; num <= last; num++ {
			if t := s.readTrack(tx, num); t != nil {
				tracks = append(tracks, t)
			}
		}
		return nil
	})
	return tracks, err
}
