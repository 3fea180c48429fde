package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"uuid"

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
	Lead         string // Artist without its guests
	MBID         string // the MusicBrainz recording, or ""
	Plays        int
}

type hashID uint64

func hashOf(key string) hashID {
	sum := sha256.Sum256([]byte(key))
	return hashID(binary.BigEndian.Uint64(sum[:]))
}

func (id hashID) String() string {
	return hex.EncodeToString(binary.BigEndian.AppendUint64(make([]byte, 0, 8), uint64(id)))
}

func (t *Title) trackID() hashID { return songID(t.ArtistKey, t.NameKey) }

func songID(artistKey, nameKey string) hashID { return hashOf(artistKey + "\x00" + nameKey) }

func encodeTrack(t *Title, sp *spelling) []byte {
	var e encoder
	e.uint(uint64(t.trackID()))
	e.uint(uint64(hashOf(t.ArtistKey)))
	sp.encode(&e)
	return e
}

// readTrack also returns a track that has no plays to show.
func (s *Store) readTrack(tx *bolt.Tx, num TrackNum) *Track {
	d := decoder{rest: tx.Bucket([]byte(tracksBucket)).Get(key32(num))}
	id, artistID := hashID(d.uint()), hashID(d.uint())
	if d.err != nil {
		return nil
	}
	info := s.trackInfo(num)
	sp := readSpelling(tx, info, d)
	t := &Track{Num: num, ID: id.String(), ArtistID: artistID.String(), Artist: sp.artist, Lead: sp.lead, Name: sp.name, Plays: int(info.plays)}
	if info.asked == matched {
		if mbid := tx.Bucket([]byte(matchesBucket)).Get(key32(num)); len(mbid) == len(uuid.UUID{}) {
			t.MBID = uuid.UUID(mbid).String()
		}
	}
	return t
}

func (s *Store) trackInfo(num TrackNum) trackInfo {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if int(num) >= len(s.dict.tracks) {
		return trackInfo{}
	}
	return s.dict.tracks[num]
}

// TrackPlayCount is how often the track played. A track without plays is shown nowhere.
func (s *Store) TrackPlayCount(num TrackNum) int { return int(s.trackInfo(num).plays) }

// TrackPlayCounts is TrackPlayCount for many tracks. into must be as long as nums.
func (s *Store) TrackPlayCounts(nums []TrackNum, into []int) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for i, num := range nums {
		if into[i] = 0; int(num) < len(s.dict.tracks) {
			into[i] = int(s.dict.tracks[num].plays)
		}
	}
}

// SongTrack finds a track by its comparison keys, whether or not it has plays to show. It is 0 when there is none.
func (s *Store) SongTrack(artistKey, nameKey string) (num TrackNum, hasMBID bool) {
	id := songID(artistKey, nameKey)
	s.mu.RLock()
	defer s.mu.RUnlock()
	num = s.dict.trackByID[id]
	return num, s.dict.tracks[num].asked == matched
}

// SongPlays is how often the track with these comparison keys played.
func (s *Store) SongPlays(artistKey, nameKey string) int {
	num, _ := s.SongTrack(artistKey, nameKey)
	return s.TrackPlayCount(num)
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
