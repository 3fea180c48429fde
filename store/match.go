package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"time"
	"uuid"

	bolt "go.etcd.io/bbolt"
)

// matched is trackInfo.asked of a track that has an MBID. In the bucket, a match is the MBID's 16 bytes and a
// miss is its day in two.
const matched = math.MaxUint16

// Match is what MusicBrainz said of a track.
type Match struct {
	Track TrackNum
	MBID  string // "" is a miss, which never replaces a match
	// Artist, Name and Lead, where given, are the track's spelling from then on.
	Artist, Name, Lead string
}

func dayOf(t time.Time) uint16 { return uint16(min(max(t.Unix()/day, 1), matched-1)) }

// PutMatches commits at once.
func (s *Store) PutMatches(list []Match) error {
	list = slices.SortedFunc(slices.Values(list), func(a, b Match) int { return cmp.Compare(a.Track, b.Track) })
	s.writing.Lock()
	defer s.writing.Unlock()
	words, asked, today := s.newWords(), map[TrackNum]uint16{}, dayOf(time.Now())
	err := s.db.Update(func(tx *bolt.Tx) (err error) {
		matches := tx.Bucket([]byte(matchesBucket))
		for _, m := range list {
			switch {
			case tx.Bucket([]byte(tracksBucket)).Get(key32(m.Track)) == nil: // purged since
			case m.MBID != "":
				mbid, bad := uuid.Parse(m.MBID)
				asked[m.Track], err = matched, errors.Join(err, bad, matches.Put(key32(m.Track), mbid[:]))
				if final := (vote{polish: polishFinal}); m.Artist != "" && m.Name != "" {
					words.offer(tx, m.Track, spelling{m.Artist, cmp.Or(m.Lead, m.Artist), m.Name, final, final})
				}
			case max(s.dict.tracks[m.Track].asked, asked[m.Track]) != matched:
				asked[m.Track], err = today, errors.Join(err, matches.Put(key32(m.Track), binary.BigEndian.AppendUint16(nil, today)))
			}
		}
		return errors.Join(err, words.put(tx))
	})
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	words.apply()
	for num, when := range asked {
		s.dict.tracks[num].asked = when
	}
	return nil
}

func (s *Store) loadMatches(tx *bolt.Tx) error {
	return tx.Bucket([]byte(matchesBucket)).ForEach(func(k, v []byte) error {
		num := int(binary.BigEndian.Uint32(k))
		if num >= len(s.dict.tracks) {
			return errCorrupt
		}
		if s.dict.tracks[num].asked = matched; len(v) == 2 {
			s.dict.tracks[num].asked = binary.BigEndian.Uint16(v)
		}
		return nil
	})
}

// TracksToLookUp returns the n most played tracks that were never asked about, or last missed before that day.
func (s *Store) TracksToLookUp(n int, missedBefore time.Time) ([]*Track, error) {
	top, before := mostPlayed{limit: n}, dayOf(missedBefore)
	s.mu.RLock()
	for num, t := range s.dict.tracks {
		if t.asked < before {
			top.offer(TrackNum(num), t.plays)
		}
	}
	s.mu.RUnlock()
	return s.Tracks(top.tracks())
}

// MatchCounts counts among the tracks that are shown.
func (s *Store) MatchCounts() (matches, misses int) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, t := range s.dict.tracks {
		switch {
		case t.plays == 0:
		case t.asked == matched:
			matches++
		case t.asked != 0:
			misses++
		}
	}
	return matches, misses
}
