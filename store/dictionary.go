package store

import (
	"encoding/binary"
	"hash/maphash"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// dictionary is the in-memory side of the title and track buckets. Both buckets are append-only, from
// number to record: a key by text would cost 50 times the writes.
type dictionary struct {
	titleByHash  map[uint64]uint32
	titles       []titleInfo // by title number; 0 is unused
	trackByID    map[hashID]TrackNum
	tracks       []trackInfo // by TrackNum; 0 stands for every title that is no song
	artistByID   map[hashID]uint32
	artists      []artistInfo // 0 is unused
	plays        int64
	playedTracks int
	spellings    uint32 // how many respellings there have been
}

type titleInfo struct {
	track   TrackNum
	sibling uint32 // the track's next older title
	plays   uint32
}

type trackInfo struct {
	newestTitle uint32
	plays       uint32
	artist      uint32
	sibling     TrackNum // the artist's next older track
	spelling    uint32   // its key among the spellings, or 0 while it has its first
	asked       uint16   // the day of the last miss at MusicBrainz, or 0, or matched
}

type artistInfo struct {
	newestTrack   TrackNum
	plays, tracks uint32 // tracks that have plays
}

// storedTitle is one spelling. Its raw bytes and the station that first gave it are kept so that better
// parsing can be replayed over it.
type storedTitle struct {
	station   StationNum
	track     TrackNum
	kind      Kind
	confident bool
	marked    bool
	raw, text string
}

func (t *storedTitle) encode() []byte {
	var e encoder
	e.uint(uint64(t.station))
	e.uint(uint64(t.track))
	e.uint(uint64(t.kind))
	e.bool(t.confident)
	e.bool(t.marked)
	e.string(t.raw)
	if t.text != t.raw {
		e.string(t.text)
	}
	return e
}

func decodeTitle(v []byte) (storedTitle, error) {
	d := decoder{rest: v}
	t := storedTitle{station: StationNum(d.uint()), track: TrackNum(d.uint()), kind: Kind(d.uint()), confident: d.bool(), marked: d.bool(), raw: d.string()}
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

func (d *dictionary) addTrack(encoded []byte) error {
	dec := decoder{rest: encoded}
	id, artistID, num := hashID(dec.uint()), hashID(dec.uint()), TrackNum(len(d.tracks))
	artist := d.artistByID[artistID]
	if artist == 0 {
		artist = uint32(len(d.artists))
		d.artistByID[artistID], d.artists = artist, append(d.artists, artistInfo{})
	}
	d.trackByID[id], d.tracks = num, append(d.tracks, trackInfo{artist: artist, sibling: d.artists[artist].newestTrack})
	d.artists[artist].newestTrack = num
	return dec.err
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
	d.plays += int64(change)
	if t.track == 0 {
		return
	}
	track := &d.tracks[t.track]
	artist, had := &d.artists[track.artist], min(track.plays, 1)
	track.plays += uint32(change)
	artist.plays += uint32(change)
	artist.tracks += min(track.plays, 1) - had
	d.playedTracks += int(min(track.plays, 1)) - int(had)
}

// titlesOf lists the spellings of tracks, rising.
func (d *dictionary) titlesOf(tracks ...TrackNum) (titles []uint32) {
	for _, num := range tracks {
		if num == 0 || int(num) >= len(d.tracks) {
			continue
		}
		for title := d.tracks[num].newestTitle; title != 0; title = d.titles[title].sibling {
			titles = append(titles, title)
		}
	}
	slices.Sort(titles)
	return slices.Compact(titles)
}

func (s *Store) loadDictionary(tx *bolt.Tx) error {
	tracks, titles := tx.Bucket([]byte(tracksBucket)), tx.Bucket([]byte(titlesBucket))
	d := &s.dict
	*d = dictionary{
		titleByHash: make(map[uint64]uint32, titles.Sequence()), titles: make([]titleInfo, 1, titles.Sequence()+1),
		trackByID: make(map[hashID]TrackNum, tracks.Sequence()), tracks: make([]trackInfo, 1, tracks.Sequence()+1),
		artistByID: map[hashID]uint32{}, artists: make([]artistInfo, 1),
	}
	// A purge leaves gaps in both buckets, which the reslicing steps over.
	err := tracks.ForEach(func(k, v []byte) error {
		num := int(binary.BigEndian.Uint32(k))
		if num >= cap(d.tracks) {
			return errCorrupt
		}
		d.tracks = d.tracks[:num]
		return d.addTrack(v)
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
