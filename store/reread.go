package store

import (
	"context"
	"errors"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// changesPerPass bounds the memory of a replay. More changed plays than this rewrite the files more than once.
const changesPerPass = 2 << 20

// usage is a title as one station means it.
type usage struct {
	station StationNum
	title   uint32
}

// rereading is one replay of the present rules over stored titles.
type rereading struct {
	s      *Store
	parsed []parsedUsage    // waiting to be interned
	moved  map[usage]uint32 // what now reads as another title
	plays  int              // of those in moved
	total  int
}

type parsedUsage struct {
	usage
	plays int
	now   Title
}

// Reread parses the stored titles of the stations again, or of all stations for nil, and returns how many plays
// changed. When and what a station published stays as it is. After a crash in the middle it can be run again.
func (s *Store) Reread(ctx context.Context, stations []*Station, parse Parser) (changed int, err error) {
	s.sealing.Lock()
	defer s.sealing.Unlock()
	if stations == nil {
		stations = s.stationsWhere(func(*slot) bool { return true })
	}
	if err := s.Flush(); err != nil {
		return 0, err
	}
	r, scan := &rereading{s: s, moved: map[usage]uint32{}}, s.newStationScan()
	for i, st := range stations {
		last := i == len(stations)-1
		if err = ctx.Err(); err == nil {
			err = r.read(scan, st, parse)
		}
		if err == nil && (last || len(r.parsed) >= wordsPerCommit) {
			err = r.intern()
		}
		if err == nil && (last || r.plays >= changesPerPass) {
			err = r.apply()
		}
		if err != nil {
			break
		}
	}
	if r.total > 0 {
		err = errors.Join(err, s.endRework())
	}
	return r.total, err
}

func (r *rereading) read(scan stationScan, st *Station, parse Parser) error {
	plays := map[uint32]int{}
	for p := range scan.of(st.Num, 0, endOfTime) {
		plays[p.title]++
	}
	start := len(r.parsed)
	err := r.s.db.View(func(tx *bolt.Tx) error {
		titles := tx.Bucket([]byte(titlesBucket))
		for _, num := range slices.Sorted(maps.Keys(plays)) {
			if t, err := decodeTitle(titles.Get(key32(num))); err == nil {
				r.parsed = append(r.parsed, parsedUsage{usage{st.Num, num}, plays[num], Title{Raw: t.raw, Marked: t.marked}})
			}
		}
		return nil
	})
	for i := range r.parsed[start:] {
		t := &r.parsed[start+i].now
		*t = parse(st, t.Raw, t.Marked)
	}
	return err
}

func (r *rereading) intern() error {
	defer func() { r.parsed = r.parsed[:0] }()
	return r.s.addWords(func(tx *bolt.Tx, words *newWords) {
		for i := range r.parsed {
			p := &r.parsed[i]
			if num := words.intern(tx, p.station, &p.now); num != p.title {
				r.moved[p.usage], r.plays = num, r.plays+p.plays
			}
		}
	})
}

// move gives p its new title, if it has one.
func (r *rereading) move(p *record) bool {
	num, found := r.moved[usage{p.station, p.title}]
	if found {
		p.title = num
	}
	return found
}

// apply rewrites the files that have a moved title, and deletes the titles that nothing has any longer.
func (r *rereading) apply() error {
	if len(r.moved) == 0 {
		return nil
	}
	defer func() { r.moved, r.plays = map[usage]uint32{}, 0 }()
	s, owners, old := r.s, map[uint32]bool{}, map[uint32]bool{}
	for u := range r.moved {
		owners[uint32(u.station)], old[u.title] = true, true
	}
	r.total += r.plays
	if err := s.beginRework(); err != nil {
		return err
	}
	for _, seg := range slices.Clone(s.segments) {
		w := &rewrite{target: s.newSegment(seg.span), inputs: []*segment{seg}, drop: func(p record) bool { return owners[uint32(p.station)] && r.move(&p) }}
		seg.eachRun(byStation, slices.Sorted(maps.Keys(owners)), func(u *unpacker) {
			for _, p := range u.appendRun(nil) {
				if r.move(&p) {
					w.plays = append(w.plays, p)
				}
			}
		})
		// A file that is already damaged is left for whoever mends it.
		if len(w.plays) > 0 && seg.damaged.Load() == nil {
			if err := s.writeSegment(w); err != nil {
				return err
			}
		}
	}
	s.keepUnsealed(old)

	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	s.hot, s.feed.plays = slices.Clone(s.hot), slices.Clone(s.feed.plays)
	for i := range s.hot {
		r.move(&s.hot[i])
	}
	for i := range s.feed.plays {
		r.move(&s.feed.plays[i].record)
	}
	for num := range owners {
		if p := s.slots[num].onAir; p.title != 0 {
			r.move(&p)
			s.setOnAir(p)
		}
	}
	s.mu.Unlock()
	s.pastVersion.Add(1) // before the titles go, for an export that is under way
	return s.db.Update(func(tx *bolt.Tx) error {
		return errors.Join(s.replaceLog(tx), s.putOnAir(tx), s.putFeed(tx), s.deleteTitles(tx, old))
	})
}
