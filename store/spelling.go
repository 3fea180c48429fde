package store

import (
	"cmp"
	"encoding/binary"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	bolt "go.etcd.io/bbolt"
)

// spelling is how a track is shown. Its first is in the track's record; a later one is appended to the
// spellings, where the index can follow it. The artist and the name each come from the title that wrote it best.
type spelling struct {
	artist, lead, name string
	artistBy, nameBy   vote
}

// vote is a title's claim to spell a field: its plays, doubled polish times.
type vote struct {
	title  uint32
	polish uint8
}

// What makes a spelling better than a more common one, in doublings.
const (
	polishCase        = 24
	polishAccent      = 6
	polishPunctuation = 2
	polishGuests      = 2
	polishCapital     = 1
	polishFinal       = math.MaxUint8 // MusicBrainz's
)

func spellingOf(t *Title, title uint32) spelling {
	sp := spelling{t.Artist, cmp.Or(t.Lead, t.Artist), t.Name, vote{title, polish(t.Artist, t.Name)}, vote{title, polish(t.Name, t.Artist)}}
	if sp.lead != sp.artist {
		sp.artistBy.polish += polishGuests
	}
	return sp
}

// polish rates the care with which a field was written. other is the title's other field.
func polish(field, other string) (points uint8) {
	var upper, lower, run, longestRun int
	var accent, punctuation, capital bool
	var before, twoBefore rune
	for _, r := range field {
		letter := unicode.IsLetter(r)
		if run++; !letter {
			run = 0
		}
		if unicode.IsUpper(r) {
			upper++
		} else if unicode.IsLower(r) {
			lower++
		}
		if letter && (before == 0 || before == ' ') {
			capital = unicode.IsUpper(r)
		}
		longestRun = max(longestRun, run)
		accent = accent || r >= utf8.RuneSelf && unicode.Is(unicode.Latin, r)
		punctuation = punctuation || letter && unicode.IsLetter(twoBefore) && strings.ContainsRune("'’/.-!", before)
		before, twoBefore = r, before
	}
	// "ABBA" and "R.E.M." are meant that way where the station does not shout throughout.
	initials := longestRun <= 4 && !strings.Contains(field, " ") && other != strings.ToUpper(other)
	for _, merit := range []struct {
		has    bool
		points uint8
	}{{upper > 0 && (lower > 0 || initials), polishCase}, {accent, polishAccent}, {punctuation, polishPunctuation}, {capital, polishCapital}} {
		if merit.has {
			points += merit.points
		}
	}
	return points
}

// yieldTo takes the fields that the challenger spells better, by a margin so that two do not take turns.
func (sp *spelling) yieldTo(challenger *spelling, plays func(title uint32) uint32) (changed bool) {
	weight := func(v vote) float64 { return math.Ldexp(float64(max(plays(v.title), 1)), int(v.polish)) }
	wins := func(v, held vote, same bool) bool {
		return weight(v) > 1.5*weight(held) && (!same || v.polish == polishFinal)
	}
	if wins(challenger.artistBy, sp.artistBy, challenger.artist == sp.artist) {
		sp.artist, sp.lead, sp.artistBy, changed = challenger.artist, challenger.lead, challenger.artistBy, true
	}
	if wins(challenger.nameBy, sp.nameBy, challenger.name == sp.name) {
		sp.name, sp.nameBy, changed = challenger.name, challenger.nameBy, true
	}
	return changed
}

func (sp *spelling) encode(e *encoder) {
	for _, v := range []vote{sp.artistBy, sp.nameBy} {
		e.uint(uint64(v.title))
		e.uint(uint64(v.polish))
	}
	e.string(sp.artist)
	e.string(sp.name)
	if sp.lead != sp.artist {
		e.string(sp.lead)
	}
}

// readSpelling is given the track's own record from its spelling on. A transaction that is a moment older
// than info gets that first spelling.
func readSpelling(tx *bolt.Tx, info trackInfo, d decoder) (sp spelling) {
	if info.spelling != 0 {
		if later := tx.Bucket([]byte(spellingsBucket)).Get(key32(info.spelling)); later != nil {
			d.rest = later
			d.uint()
		}
	}
	sp.artistBy, sp.nameBy = vote{uint32(d.uint()), uint8(d.uint())}, vote{uint32(d.uint()), uint8(d.uint())}
	sp.artist, sp.name = d.string(), d.string()
	if sp.lead = sp.artist; d.more() {
		sp.lead = d.string()
	}
	return sp
}

func (s *Store) loadSpellings(tx *bolt.Tx) error {
	b := tx.Bucket([]byte(spellingsBucket))
	s.dict.spellings = uint32(b.Sequence())
	return b.ForEach(func(k, v []byte) error {
		track, _ := binary.Uvarint(v)
		if track >= uint64(len(s.dict.tracks)) {
			return errCorrupt
		}
		s.dict.tracks[track].spelling = binary.BigEndian.Uint32(k)
		return nil
	})
}

// LastRespelling rises whenever a track's spelling changes.
func (s *Store) LastRespelling() uint32 {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.dict.spellings
}

// Respelled returns the tracks whose latest respelling is in (after, upTo], unfiltered as by UnfilteredTracks.
func (s *Store) Respelled(after, upTo uint32) (tracks []*Track, err error) {
	err = s.db.View(func(tx *bolt.Tx) error {
		c := tx.Bucket([]byte(spellingsBucket)).Cursor()
		for k, v := c.Seek(key32(after + 1)); k != nil && binary.BigEndian.Uint32(k) <= upTo; k, v = c.Next() {
			num, _ := binary.Uvarint(v)
			if t := s.readTrack(tx, TrackNum(num)); t != nil {
				tracks = append(tracks, t)
			}
		}
		return nil
	})
	return tracks, err
}
