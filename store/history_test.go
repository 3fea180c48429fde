package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
)

func TestAPlayIsAChangeOfTitle(t *testing.T) {
	f := newFixture(t)
	st := f.add("a", "http://a.example/")
	f.hear(st, 10, "X - One")
	f.hear(st, 70, "X - One")
	f.hear(st, 130, "X - Two")
	f.hear(st, 190, "X - One")
	expect(t, "history", f.history(st), "a X - One 190-190, a X - Two 130-130, a X - One 10-70")

	page, _ := f.StationPlays(st.Num, Window{Limit: 3})
	at, uncertainty, known := page.Plays[1].Started()
	expect(t, "start", fmt.Sprint(at.Sub(t0()), uncertainty, known), "1m40s 30s true")
	_, _, known = page.Plays[2].Started()
	expect(t, "the first play's start is known", known, false)
}

func TestRawBytesAreKeptAndDoNotMakeAPlay(t *testing.T) {
	f := newFixture(t)
	st := f.add("a", "http://a.example/")
	for i, raw := range []string{"Br\xfcme - Caf\xe9", "BrÃ¼me - CafÃ©"} {
		title := song("Brüme - Café")
		title.Raw = raw
		f.Record(Reading{Station: st.Num, At: t0().Add(time.Duration(i) * time.Minute), Title: title})
	}
	expect(t, "history before the commit", f.history(st), "")
	f.restart()
	expect(t, "history", f.history(st), "a Brüme - Café 0-60")
	plays, _ := f.NowPlaying(st.Num)
	expect(t, "raw", plays[0].Raw, "Br\xfcme - Caf\xe9")
}

func TestARestartInMidSongMakesNoSecondPlay(t *testing.T) {
	for name, restart := range map[string]func(*fixture){"clean": (*fixture).restart, "crash": (*fixture).crash} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			st := f.add("a", "http://a.example/")
			f.hear(st, 10, "X - One")
			restart(f)
			f.hear(st, 70, "X - One")
			f.check(f.Seal(t0().Add(time.Hour)))
			restart(f)
			f.hear(st, 130, "X - One")
			expect(t, "history", f.history(st), "a X - One 10-130")
		})
	}
}

func TestAClockThatGoesBackLosesNoPlay(t *testing.T) {
	f := newFixture(t)
	st := f.add("a", "http://a.example/")
	f.hear(st, 5000, "X - One")
	f.hear(st, 100, "X - Two")
	expect(t, "history", f.history(st), "a X - Two 5001-5001, a X - One 5000-5000")
}

func TestHoursMergeIntoDays(t *testing.T) {
	f := newFixture(t)
	st := f.add("a", "http://a.example/")
	f.hear(st, 10, "X - One")
	f.check(f.Seal(t0().Add(time.Minute)))
	expect(t, "files within the hour", f.files(), "")
	f.hear(st, 3700, "X - Two")
	f.check(f.Seal(t0().Add(2 * time.Hour)))
	expect(t, "files", f.files(), "2026-03-01T00.db 2026-03-01T01.db")
	expect(t, "plays left in the log", len(f.hot), 0)

	// A crash after the day was written leaves its hours behind.
	hourFile := filepath.Join(f.dir, historyDir, "2026-03-01T01.db")
	leftover, err := os.ReadFile(hourFile)
	f.check(err)
	f.check(f.Seal(t0().Add(25 * time.Hour)))
	expect(t, "files", f.files(), "2026-03-01.db")
	f.check(errors.Join(os.WriteFile(hourFile, leftover, 0o600), os.WriteFile(hourFile+".tmp", nil, 0o600)))
	f.crash()
	expect(t, "files", f.files(), "2026-03-01.db")
	expect(t, "history", f.history(st), "a X - Two 3700-3700, a X - One 10-10")
}

func TestADamagedFileIsNamedAndTheRestIsServed(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"cut short": func(b []byte) []byte { return b[:2*os.Getpagesize()] },
		"garbage":   func(b []byte) []byte { return []byte(strings.Repeat("x", len(b))) },
		"one bit": func(b []byte) []byte {
			return []byte(strings.ReplaceAll(string(b), "\x01\x04\x86\x1c", "\x01\x04\x87\x1c"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			st := f.add("a", "http://a.example/")
			f.hear(st, 10, "X - One")
			f.hear(st, 3700, "X - Two")
			f.check(f.Seal(t0().Add(2 * time.Hour)))
			path := filepath.Join(f.dir, historyDir, "2026-03-01T00.db")
			whole, err := os.ReadFile(path)
			f.check(errors.Join(err, os.WriteFile(path, damage(whole), 0o600)))
			f.restart()
			exported := 0
			count := func(plays []Play) error {
				exported += len(plays)
				return nil
			}
			if err := f.Export([]*Station{st}, Window{}, count); !errors.Is(err, ErrDamaged) || exported != 1 {
				t.Errorf("the export has %d plays and ends with %v", exported, err)
			}
			f.check(f.Export([]*Station{st}, Window{From: t0().Add(time.Hour)}, count))
			for range 2 {
				expect(t, "history", f.history(st), "a X - Two 3700-3700")
				if faults := f.Damaged(); len(faults) != 1 || !strings.Contains(faults[0].Error(), path) {
					t.Errorf("Damaged() = %v", faults)
				}
				f.check(f.Seal(t0().Add(25 * time.Hour)))
			}
			expect(t, "files", f.files(), "2026-03-01.db 2026-03-01T00.db.damaged")
		})
	}
}

func TestAWantOfDescriptorsIsNoDamage(t *testing.T) {
	f := newFixture(t)
	st := f.add("a", "http://a.example/")
	f.hear(st, 10, "X - One")
	f.check(f.Seal(t0().Add(2 * time.Hour)))
	f.restart()
	var limit syscall.Rlimit
	f.check(syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	f.check(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}))
	exportErr, faults := f.Export([]*Station{st}, Window{}, func([]Play) error { return nil }), f.Damaged()
	f.check(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))
	if !errors.Is(exportErr, syscall.EMFILE) || len(faults) != 1 {
		t.Errorf("the export ended with %v, and the faults are %v", exportErr, faults)
	}
	expect(t, "history", f.history(st), "a X - One 10-10")
	f.check(f.Seal(t0().Add(25 * time.Hour)))
	expect(t, "files", f.files(), "2026-03-01.db")
	expect(t, "faults", len(f.Damaged()), 0)
}

func TestOpenRefusesANewerFormatAndASecondProcess(t *testing.T) {
	dir := t.TempDir()
	s, err := Open(dir, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Open(dir, Options{}); !errors.Is(err, ErrLocked) {
		t.Errorf("second Open: %v", err)
	}
	err = s.db.Update(func(tx *bolt.Tx) error { return tx.Bucket([]byte(metaBucket)).Put([]byte("format"), []byte("2")) })
	if err = errors.Join(err, s.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(dir, Options{}); err == nil || !strings.Contains(err.Error(), "format version 2") {
		t.Errorf("Open: %v", err)
	}
}

func TestACursorMustComeFromAPage(t *testing.T) {
	f := newFixture(t)
	st := f.add("a", "http://a.example/")
	for _, cursor := range []string{"x", "1-", "1-2-3", "01-2"} {
		if _, err := f.StationPlays(st.Num, Window{Limit: 1, Cursor: cursor}); !errors.Is(err, ErrBadCursor) {
			t.Errorf("cursor %q: %v", cursor, err)
		}
	}
}

type modelPlay struct {
	station     *Station
	text        string
	first, last int
}

// TestHistoryMatchesAModel plays days of radio at random, with seals, crashes and opt-outs in between, and
// compares every way of reading with a plain list.
func TestHistoryMatchesAModel(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 7))
		f := newFixture(t)
		var stations []*Station
		for i := range 12 {
			stations = append(stations, f.add(fmt.Sprint("s", i), fmt.Sprintf("http://s%d.example/", i)))
		}
		var model []*modelPlay
		current, out := map[*Station]*modelPlay{}, map[*Station]bool{}
		second := 0
		for range 400 {
			second += 1 + random.IntN(1200)
			for _, st := range stations {
				text := fmt.Sprintf("%s - Song %d", []string{"Band", "BAND"}[random.IntN(2)], random.IntN(6))
				if p := current[st]; p != nil && random.IntN(3) == 0 {
					text = p.text
				}
				if random.IntN(5) == 0 || out[st] {
					continue
				}
				f.Record(Reading{Station: st.Num, At: t0().Add(time.Duration(second) * time.Second), Title: song(text)})
				if p := current[st]; p == nil || p.text != text {
					current[st] = &modelPlay{st, text, second, second}
					model = append(model, current[st])
				}
				current[st].last = second
			}
			f.check(f.Flush())
			switch st := stations[random.IntN(len(stations))]; random.IntN(25) {
			case 0, 1, 2, 3:
				f.check(f.Seal(t0().Add(time.Duration(second) * time.Second)))
			case 4:
				// A seal that dies after its files are written leaves the plays in both places.
				for _, w := range f.planSeal(spanAround(uint32(t0().Unix())+uint32(second), day), f.hot) {
					f.check(f.writeSegment(w))
				}
				fallthrough
			case 5:
				f.check(f.checkpoint())
				f.crash()
			case 6:
				if out[st] = !out[st]; out[st] {
					f.exclude(ScopeStation, st.ID)
				} else {
					_, err := f.RemoveExclusions("station:" + st.ID)
					f.check(err)
				}
			}
		}

		slices.Reverse(model)
		from, to := random.IntN(second/2), second/2+random.IntN(second/2)
		w := Window{From: t0().Add(time.Duration(from) * time.Second), To: t0().Add(time.Duration(to) * time.Second), Limit: 1 + random.IntN(40)}
		compare := func(what string, read func(Window) (Page, error), match func(*modelPlay) bool) (total int) {
			var all, within []string
			for _, p := range model {
				if line := fmt.Sprintf("%s %s %d-%d", p.station.ID, p.text, p.first, p.last); match(p) && !out[p.station] {
					if all = append(all, line); p.first >= from && p.first <= to {
						within = append(within, line)
					}
				}
			}
			if !slices.Equal(f.all(Window{Limit: w.Limit}, read), all) || !slices.Equal(f.all(w, read), within) {
				t.Fatalf("seed %d: %s differs from the model", seed, what)
			}
			return len(all)
		}
		for _, st := range stations {
			compare(st.ID, func(w Window) (Page, error) { return f.StationPlays(st.Num, w) }, func(p *modelPlay) bool { return p.station == st })
		}
		for i := range 6 {
			track, _ := f.track(fmt.Sprint("Band - Song ", i))
			plays := compare(track.Name, func(w Window) (Page, error) { return f.TrackPlays(track.Num, w) },
				func(p *modelPlay) bool { return strings.HasSuffix(p.text, track.Name) })
			expect(t, "plays of "+track.Name, track.Plays, plays)
		}
	}
}

func TestFilesOfManyBlocks(t *testing.T) {
	f := newFixture(t)
	list := make([]Details, 3000)
	for i := range list {
		list[i] = Details{ID: fmt.Sprint("s", i), URL: f.url(fmt.Sprintf("http://s%d.example/", i))}
	}
	added, err := f.PutStations(list)
	f.check(err)
	for round := range 8 {
		for i, put := range added {
			f.Record(Reading{Station: put.Station.Num, At: t0().Add(time.Duration(round) * 20 * time.Minute), Title: song(fmt.Sprint("B - ", i+round))})
		}
		f.check(errors.Join(f.Flush(), f.Seal(t0().Add(time.Duration(round)*20*time.Minute))))
	}
	f.check(f.Seal(t0().Add(24 * time.Hour)))
	for i, put := range added {
		page, _ := f.StationPlays(put.Station.Num, Window{Limit: 10})
		track, _ := f.track(fmt.Sprint("B - ", i))
		plays, _ := f.TrackPlays(track.Num, Window{Limit: 10})
		if len(page.Plays) != 8 || page.Plays[7].Text != fmt.Sprint("B - ", i) || len(plays.Plays) != min(i+1, 8) {
			t.Fatalf("station %d has %d plays and its first track %d", i, len(page.Plays), len(plays.Plays))
		}
	}
}
