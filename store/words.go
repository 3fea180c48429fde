package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"unicode"

	bolt "go.etcd.io/bbolt"
)

// newWords is what one batch adds to the dictionary. Memory changes only once the batch is committed.
// It is used with s.writing held.
type newWords struct {
	s         *Store
	tracks    [][]byte
	trackByID map[hashID]TrackNum
	titles    [][]byte
	titleNums map[string]uint32
	heard     map[uint32]uint32 // how often the batch has each title
	spellings map[TrackNum]spelling
}

func (s *Store) newWords() *newWords {
	return &newWords{
		s: s, trackByID: map[hashID]TrackNum{}, titleNums: map[string]uint32{},
		heard: map[uint32]uint32{}, spellings: map[TrackNum]spelling{},
	}
}

// continues reports whether t is the play that current began. Some stations put a clock into a song's title.
func (w *newWords) continues(current *storedTitle, t *Title) bool {
	if current.raw == t.Raw || current.text == t.Text {
		return true
	}
	if t.Kind != KindSong || !slices.Equal(strings.FieldsFunc(current.text, unicode.IsDigit), strings.FieldsFunc(t.Text, unicode.IsDigit)) {
		return false
	}
	return current.track != 0 && current.track == w.trackNum(t.trackID())
}

func (w *newWords) trackNum(id hashID) TrackNum { return max(w.s.dict.trackByID[id], w.trackByID[id]) }

func (w *newWords) intern(tx *bolt.Tx, station StationNum, t *Title) uint32 {
	title := storedTitle{station: station, kind: t.Kind, confident: t.Confident, marked: t.Marked, raw: t.Raw, text: t.Text}
	if t.Kind != KindSong {
		return w.internTitle(tx, &title)
	}
	id := t.trackID()
	if title.track = w.trackNum(id); title.track != 0 {
		num := w.internTitle(tx, &title)
		w.offer(tx, title.track, spellingOf(t, num))
		return num
	}
	title.track = TrackNum(len(w.s.dict.tracks) + len(w.tracks))
	num := w.internTitle(tx, &title)
	w.tracks, w.trackByID[id] = append(w.tracks, encodeTrack(t, new(spellingOf(t, num)))), title.track
	return num
}

func (w *newWords) internTitle(tx *bolt.Tx, title *storedTitle) uint32 {
	encoded := title.encode()
	identity := titleIdentity(encoded)
	num := w.s.dict.titleByHash[maphash.Bytes(w.s.seed, identity)]
	if num == 0 || !bytes.Equal(titleIdentity(w.title(tx, num)), identity) {
		if num = w.titleNums[string(identity)]; num == 0 {
			num = uint32(len(w.s.dict.titles) + len(w.titles))
			w.titles, w.titleNums[string(identity)] = append(w.titles, encoded), num
		}
	}
	w.heard[num]++
	return num
}

// offer lets a spelling challenge the one that the track has.
func (w *newWords) offer(tx *bolt.Tx, num TrackNum, challenger spelling) {
	held, pending := w.spellings[num]
	if !pending {
		var info trackInfo
		var d decoder
		if i := int(num) - len(w.s.dict.tracks); i >= 0 {
			d.rest = w.tracks[i]
		} else {
			info, d.rest = w.s.dict.tracks[num], tx.Bucket([]byte(tracksBucket)).Get(key32(num))
		}
		_, _ = d.uint(), d.uint()
		held = readSpelling(tx, info, d)
	}
	if held.yieldTo(&challenger, w.plays) {
		w.spellings[num] = held
	}
}

func (w *newWords) plays(title uint32) uint32 {
	if int(title) < len(w.s.dict.titles) {
		return w.s.dict.titles[title].plays + w.heard[title]
	}
	return w.heard[title]
}

func (w *newWords) title(tx *bolt.Tx, num uint32) []byte {
	if i := int(num) - len(w.s.dict.titles); i >= 0 {
		return w.titles[i]
	}
	return tx.Bucket([]byte(titlesBucket)).Get(key32(num))
}

func (w *newWords) put(tx *bolt.Tx) (err error) {
	var spellings [][]byte
	for _, num := range slices.Sorted(maps.Keys(w.spellings)) {
		var e encoder
		e.uint(uint64(num))
		new(w.spellings[num]).encode(&e)
		if spellings = append(spellings, e); int(num) < len(w.s.dict.tracks) {
			err = errors.Join(err, tx.Bucket([]byte(spellingsBucket)).Delete(key32(w.s.dict.tracks[num].spelling)))
		}
	}
	return errors.Join(err, appendAll(tx, tracksBucket, w.tracks), appendAll(tx, titlesBucket, w.titles), appendAll(tx, spellingsBucket, spellings))
}

func appendAll(tx *bolt.Tx, bucket string, values [][]byte) error {
	b := appending(tx, bucket)
	for _, v := range values {
		num, err := b.NextSequence()
		if err == nil {
			err = b.Put(key32(uint32(num)), v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// apply is called with s.mu held too.
func (w *newWords) apply() {
	d := &w.s.dict
	for _, v := range w.tracks {
		_ = d.addTrack(v) // it was encoded a moment ago
	}
	for _, v := range w.titles {
		identity := titleIdentity(v)
		track, _ := binary.Uvarint(identity)
		d.addTitle(maphash.Bytes(w.s.seed, identity), TrackNum(track))
	}
	for _, num := range slices.Sorted(maps.Keys(w.spellings)) {
		d.spellings++
		d.tracks[num].spelling = d.spellings
	}
}

// addWords commits what fill adds to the dictionary.
func (s *Store) addWords(fill func(*bolt.Tx, *newWords)) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	w := s.newWords()
	err := s.db.View(func(tx *bolt.Tx) error {
		fill(tx, w)
		return nil
	})
	if err != nil || len(w.titles)+len(w.spellings) == 0 {
		return err
	}
	if err := s.db.Update(w.put); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w.apply()
	return nil
}
