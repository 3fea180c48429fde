//go:build linux

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/store"
)

const (
	fullTracks, fullPlays = 1_000_000, 100_000_000
	// A station draws from a playlist of its own, in which hits are likelier, and plays a song every four minutes.
	playlistLength, playEvery = 400, 238
)

// rotation gives each station its playlist. Every song is on one at least.
type rotation struct {
	random    *rand.Rand
	hits      *rand.Zipf
	songs     int
	stations  int
	playlists map[int][]int32
}

func newRotation(songs, stations int) *rotation {
	random := rand.New(rand.NewPCG(1, 1))
	return &rotation{random, rand.NewZipf(random, 1.05, 100, uint64(songs-1)), songs, stations, map[int][]int32{}}
}

func (r *rotation) next(station int) int {
	list := r.playlists[station]
	for own := station; len(list) < playlistLength; own += r.stations {
		if list = append(list, int32(own)); own >= r.songs {
			list[len(list)-1] = int32(r.hits.Uint64())
		}
		r.playlists[station] = list
	}
	return int(list[r.random.IntN(len(list))])
}

func parsed(songs []song) (raws []string, titles map[string]store.Title) {
	titles = make(map[string]store.Title, len(songs))
	for _, s := range songs {
		raw := s.artist + " - " + s.name
		raws, titles[raw] = append(raws, raw), title.Parse(raw, false, title.Station{})
	}
	return raws, titles
}

// largeHistory makes, once, a data directory with the stations and five days of their plays up to now.
func (b *bench) largeHistory(stations string, songs []song) (data string, err error) {
	data = filepath.Join(b.work, fmt.Sprint("history-", b.scale))
	if _, missing := os.Stat(data); missing == nil {
		return data, nil
	}
	making := data + ".making"
	if err := errors.Join(os.RemoveAll(making), quietly(b.measured(b.binary, "station", "import", stations, "--data", making))); err != nil {
		return "", err
	}
	size := func(name string) int { return sizeOf(filepath.Join(making, name)) }
	empty := size("tuneping.db")
	s, err := store.Open(making, store.Options{Throwaway: true})
	if err != nil {
		return "", err
	}
	raws, titles := parsed(songs)
	list, now := s.Stations(), uint32(time.Now().Unix())
	each, r := b.scaled(fullPlays)/len(list)+1, newRotation(len(songs), len(list))
	plays := make([]store.PastPlay, 0, each*len(list))
	for i, st := range list {
		for at, n := now-uint32(each*playEvery+r.random.IntN(playEvery)), 0; n < each; at, n = at+playEvery, n+1 {
			first := at + uint32(r.random.IntN(100))
			plays = append(plays, store.PastPlay{Station: st.Num, First: first, Raw: raws[r.next(i)]})
			if n > 0 {
				plays[len(plays)-2].Last = first - 18 - uint32(r.random.IntN(48))
			}
		}
	}
	_, err = s.Import(func(yield func([]store.PastPlay, error) bool) { yield(plays, nil) }, func(_ *store.Station, raw string, _ bool) store.Title { return titles[raw] })
	if err = errors.Join(err, s.Close()); err == nil {
		err = quietly(b.measured(b.binary, "search", "love", "--data", making)) // builds the index
	}
	if err != nil {
		return "", err
	}
	fmt.Printf("History takes %.1f bytes a play. A track takes %d bytes in the index, and %d in the database with its title and counts.\n",
		float64(size("history"))/float64(len(plays)), size(store.IndexDir)/len(songs), (size("tuneping.db")-empty)/len(songs))
	return data, os.Rename(making, data)
}

// disk records three hours of 240 plays a second, committing each second and sealing each hour, and merges the day.
func (b *bench) disk() error {
	const hours, perSecond, stations = 3, 240, 55_000
	songs, err := b.catalogue(b.scaled(fullTracks))
	data := filepath.Join(b.work, "disk")
	if err = errors.Join(err, os.RemoveAll(data), os.RemoveAll(data+".db")); err != nil {
		return err
	}
	s, err := store.Open(data, store.Options{Throwaway: true})
	if err != nil {
		return err
	}
	defer s.Close()
	details := make([]store.Details, stations)
	for i := range details {
		details[i].ID, details[i].URL.Host = fmt.Sprint(i), fmt.Sprint(i)
	}
	_, err = s.PutStations(details)
	raws, titles := parsed(songs)
	r, day := newRotation(len(songs), stations), time.Now().Truncate(24*time.Hour).Add(-48*time.Hour)
	// Every title is heard once before, so that the dictionary's writes are not among those of history.
	for i, raw := range raws {
		s.Record(store.Reading{Station: store.StationNum(1 + i%stations), At: day.Add(time.Duration(i/stations-100) * time.Minute), Title: titles[raw]})
	}
	err = errors.Join(err, s.Flush(), s.Seal(day))
	written := func() int {
		io, _ := os.ReadFile("/proc/self/io") // a failure shows as 0
		return after(string(io), "wchar:")
	}
	before, seq, rows := written(), s.Seq(), [][3]int{}
	for second := 0; second < hours*3600 && err == nil; second++ {
		now := day.Add(time.Duration(second) * time.Second)
		for i := range perSecond {
			station := (second*perSecond + i) % stations
			song := r.next(station)
			s.Record(store.Reading{Station: store.StationNum(1 + station), At: now, Title: titles[raws[song]]})
			rows = append(rows, [3]int{station, int(now.Unix()), song})
		}
		if err = s.Flush(); second%3600 == 0 {
			err = errors.Join(err, s.Seal(now))
		}
	}
	err = errors.Join(err, s.Seal(day.Add(24*time.Hour)))
	plays, wrote := float64(s.Seq()-seq), float64(written()-before)
	peer, peerErr := sqlite(b, "history", data+".db", rows)
	if err = errors.Join(err, peerErr); err != nil {
		return err
	}
	size := float64(sizeOf(filepath.Join(data, "history", day.UTC().Format("2006-01-02.db")))) / plays
	fmt.Printf("%.0f plays take %.1f bytes each, and %.0f written. SQLite takes %.1f bytes, %.1f times that.\n", plays, size, wrote/plays, peer[0], peer[0]/size)
	return nil
}
