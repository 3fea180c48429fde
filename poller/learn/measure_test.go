package learn

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tuneping/tuneping/store"
)

type realSong struct{ artist, name string }

func (s realSong) String() string { return s.artist + " - " + s.name }

// realSongs lists each song as often as it charted, up to a limit.
func realSongs(t *testing.T) (songs []realSong) {
	file, err := os.Open("../../../shared/data/songs.tsv.gz")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("needs the optional data file songs.tsv.gz beside the checkout")
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(unzipped)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		count, _ := strconv.Atoi(fields[len(fields)-1])
		for range min(count, 30) {
			songs = append(songs, realSong{fields[0], fields[1]})
		}
	}
	return songs
}

// TestSimulatedStations logs, for each kind of station, after how many plays its habit was learned.
func TestSimulatedStations(t *testing.T) {
	if !testing.Verbose() {
		t.Skip("a slow measurement, which runs with -v")
	}
	const each, slogan = 50, "Wet Feet - All Day Long"
	songs, random := realSongs(t), rand.New(rand.NewPCG(1, 2))
	byArtist := map[string][]realSong{}
	for _, s := range slices.Compact(slices.Clone(songs)) {
		byArtist[s.artist] = append(byArtist[s.artist], s)
	}
	playlist := func(n int) func() []realSong {
		return func() (list []realSong) {
			for range n {
				list = append(list, songs[random.IntN(len(songs))])
			}
			return list
		}
	}
	oneArtist := func() []realSong {
		for {
			if list := byArtist[playlist(1)()[0].artist]; len(list) >= 25 {
				return list
			}
		}
	}
	rotation := func() []realSong { return append(playlist(100)(), slices.Repeat(playlist(2)(), 15)...) }
	plain := realSong.String
	kinds := []struct {
		name     string
		playlist func() []realSong
		write    func(realSong) string
		want     store.Habits
	}{
		{"ordinary", playlist(500), plain, store.Habits{}},
		{"heavy rotation", rotation, plain, store.Habits{}},
		{"5 songs", playlist(5), plain, store.Habits{}},
		{"15 songs", playlist(15), plain, store.Habits{}},
		{"one artist", oneArtist, plain, store.Habits{}},
		{"one artist, albums", oneArtist, func(s realSong) string { return s.artist + " - " + word(len(s.name)) + " - " + s.name }, store.Habits{}},
		{"title first", playlist(500), func(s realSong) string { return s.name + " - " + s.artist }, store.Habits{TitleFirst: true}},
		{"prefix", playlist(500), func(s realSong) string { return "Quay Side - " + s.String() }, store.Habits{Prefixes: []string{"Quay Side"}}},
		{"suffix", playlist(500), func(s realSong) string { return s.String() + " - Quay Side" }, store.Habits{Suffixes: []string{"Quay Side"}}},
		{"slogan", playlist(500), plain, store.Habits{Slogans: []string{slogan}}},
	}
	for _, company := range []string{"alone", "together"} {
		shared := newWorld(t)
		for range 40 {
			shared.station(300, func(int) string { return playlist(1)()[0].String() })
		}
		for _, kind := range kinds {
			learnedAt, wrong := map[int]int{}, 0
			for i := range each {
				t.Run(fmt.Sprint(company, " ", kind.name, " ", i), func(t *testing.T) {
					w := shared
					if company == "alone" {
						w = newWorld(t)
					}
					w.t = t
					st, list, played, at, last := w.add(), kind.playlist(), 0, 0, realSong{}
					for size := firstStudy; size <= 192; size *= 2 {
						for played < size {
							if s := list[random.IntN(len(list))]; s != last {
								w.play(st, kind.write(s), songLength)
								played, last = played+1, s
							}
							if kind.want.Slogans != nil && played%4 == 3 {
								w.play(st, slogan, breakLength)
								played++
							}
						}
						w.check(w.store.Flush())
						_, err := w.Reindex(t.Context(), []*store.Station{st})
						w.check(err)
						if got := w.Habits(st).Learned; !reflect.DeepEqual(got, kind.want) && (at != 0 || !reflect.ValueOf(got).IsZero()) {
							wrong++
							t.Errorf("after %d plays: %+v", size, got)
							return
						} else if at == 0 && reflect.DeepEqual(got, kind.want) {
							at = size
						}
					}
					learnedAt[at]++
				})
			}
			shared.t = t
			t.Logf("%s, %s: wrong %d; right from this many plays (0 = never): %v", company, kind.name, wrong, learnedAt)
			if learnedAt[0] > each/5 {
				t.Errorf("%s, %s: too often not learned", company, kind.name)
			}
		}
	}
}
