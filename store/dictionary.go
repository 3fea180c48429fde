package store

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"

	bolt "go.etcd.io/bbolt"
)

// dictionary is the in-memory side of the title and track buckets. Both buckets are append-only, from
// number to record: a key by text would cost 50 times the writes.
type dictionary struct {
	titleByHash map[uint64]uint32
	titles      []titleInfo // by title number; 0 is unused
	trackByID   map[hashID]TrackNum
	tracks      []trackInfo // by TrackNum; 0 stands for every title that is no song
}

type titleInfo struct {
	track   TrackNum
	sibling uint32 // the track's next older title
	plays   uint32
}

type trackInfo struct {
	newestTitle uint32
	plays       uint32
}

// storedTitle is one spelling. Its raw bytes and the station that first gave it are kept so that better
// parsing can be replayed over it.
type storedTitle struct {
	station   StationNum
	track     TrackNum
	kind      Kind
	confident bool
	raw, text string
}

func (t *storedTitle) encode() []byte {
	var e encoder
	e.uint(uint64(t.station))
	e.uint(uint64(t.track))
	e.uint(uint64(t.kind))
	e.bool(t.confident)
	e.string(t.raw)
	if t.text != t.raw {
		e.string(t.text)
	}
	return e
}

func decodeTitle(v []byte) (storedTitle, error) {
	d := decoder{rest: v}
	t := storedTitle{station: StationNum(d.uint()), track: TrackNum(d.uint()), kind: Kind(d.uint()), confident: d.bool(), raw: d.string()}
	if t.text = t.raw; d.more() {
		t.text = d.string()
	}
	return t, d.err
}

// titleIdentity is an encoded title without its station: the part that makes it distinct.
func titleIdentity(encoded []byte) []byte {
	d := decoder{rest: encoded}
	d.uint()
	return d.rest
}

func (d *dictionary) addTrack(id hashID) {
	d.trackByID[id] = TrackNum(len(d.tracks))
	d.tracks = append(d.tracks, trackInfo{})
}

func (d *dictionary) addTitle(hash uint64, track TrackNum) {
	num := uint32(len(d.titles))
	d.titleByHash[hash] = num
	d.titles = append(d.titles, titleInfo{track: track, sibling: d.tracks[track].newestTitle})
	d.tracks[track].newestTitle = num
}

func (d *dictionary) count(title uint32, change int) {
	t := &d.titles[title]
	change = max(change, -int(t.plays))
	t.plays += uint32(change)
	if t.track != 0 {
		d.tracks[t.track].plays += uint32(change)
	}
}

func (s *Store) loadDictionary(tx *bolt.Tx) error {
	tracks, titles := tx.Bucket([]byte(tracksBucket)), tx.Bucket([]byte(titlesBucket))
	d := &s.dict
	*d = dictionary{
		titleByHash: make(map[uint64]uint32, titles.Sequence()), titles: make([]titleInfo, 1, titles.Sequence()+1),
		trackByID: make(map[hashID]TrackNum, tracks.Sequence()), tracks: make([]trackInfo, 1, tracks.Sequence()+1),
	}
	// A purge leaves gaps in both buckets, which the reslicing steps over.
	err := tracks.ForEach(func(k, v []byte) error {
		num, dec := int(binary.BigEndian.Uint32(k)), decoder{rest: v}
		if num >= cap(d.tracks) {
			return errCorrupt
		}
		d.tracks = d.tracks[:num]
		d.addTrack(hashID(dec.uint()))
		return dec.err
	})
	if err != nil {
		return err
	}
	d.tracks = d.tracks[:cap(d.tracks)]
	err = titles.ForEach(func(k, v []byte) error {
		num, identity := int(binary.BigEndian.Uint32(k)), titleIdentity(v)
		track, _ := binary.Uvarint(identity)
		if num >= cap(d.titles) || track >= uint64(len(d.tracks)) {
			return errCorrupt
		}
		d.titles = d.titles[:num]
		d.addTitle(maphash.Bytes(s.seed, identity), TrackNum(track))
		return nil
	})
	d.titles = d.titles[:cap(d.titles)]
	return err
}

// newWords is what one batch adds to the dictionary. Memory changes only once the batch is committed.
type newWords struct {
	s         *Store
	tracks    [][]byte
	trackIDs  []hashID
	trackByID map[hashID]TrackNum
	titles    [][]byte
	titleNums map[string]uint32
}

func (w *newWords) intern(tx *bolt.Tx, station StationNum, t *Title) uint32 {
	title := storedTitle{station: station, kind: t.Kind, confident: t.Confident, raw: t.Raw, text: t.Text}
	if t.Kind == KindSong {
		title.track = w.internTrack(t)
	}
	encoded := title.encode()
	identity := titleIdentity(encoded)
	num := w.s.dict.titleByHash[maphash.Bytes(w.s.seed, identity)]
	if num != 0 && bytes.Equal(titleIdentity(w.title(tx, num)), identity) {
		return num
	}
	if num = w.titleNums[string(identity)]; num == 0 {
		num = uint32(len(w.s.dict.titles) + len(w.titles))
		w.titles, w.titleNums[string(identity)] = append(w.titles, encoded), num
	}
	return num
}

func (w *newWords) internTrack(t *Title) TrackNum {
	id := t.trackID()
	num := max(w.s.dict.trackByID[id], w.trackByID[id])
	if num == 0 {
		num = TrackNum(len(w.s.dict.tracks) + len(w.tracks))
		w.tracks, w.trackIDs, w.trackByID[id] = append(w.tracks, encodeTrack(t)), append(w.trackIDs, id), num
	}
	return num
}

func (w *newWords) title(tx *bolt.Tx, num uint32) []byte {
	if i := int(num) - len(w.s.dict.titles); i >= 0 {
		return w.titles[i]
	}
	return tx.Bucket([]byte(titlesBucket)).Get(key32(num))
}

func (w *newWords) put(tx *bolt.Tx) error {
	for name, values := range map[string][][]byte{tracksBucket: w.tracks, titlesBucket: w.titles} {
		b := appending(tx, name)
		for _, v := range values {
			num, err := b.NextSequence()
			if err == nil {
				err = b.Put(key32(uint32(num)), v)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *newWords) apply() {
	for _, id := range w.trackIDs {
		w.s.dict.addTrack(id)
	}
	for _, v := range w.titles {
		identity := titleIdentity(v)
		track, _ := binary.Uvarint(identity)
		w.s.dict.addTitle(maphash.Bytes(w.s.seed, identity), TrackNum(track))
	}
}
