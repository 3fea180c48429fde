package store

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store/connlog"
)

// threeDays has two stations with two sealed days, and plays in the log.
func threeDays(t *testing.T) (f *fixture, a, b *Station) {
	f = newFixture(t)
	a, b = f.add("a", "http://a.example/"), f.add("b", "http://b.example/")
	for d := range 3 {
		f.check(f.Seal(t0().AddDate(0, 0, d)))
		f.hear(a, d*day, fmt.Sprint("Day - ", d))
		f.hear(a, d*day+60, "Every - Day")
		f.hear(b, d*day, fmt.Sprint("Only B - ", d))
	}
	return f, a, b
}

func (f *fixture) backupTo(out io.Writer) {
	f.t.Helper()
	log, err := connlog.Open(filepath.Join(f.dir, ConnectionsDir))
	f.check(err)
	f.check(f.Backup(out, log))
	f.check(log.Close())
}

func (f *fixture) backup() []byte {
	var file bytes.Buffer
	f.backupTo(&file)
	return file.Bytes()
}

// restore stops the store, lets harm change its main file, and opens what was restored.
func (f *fixture) restore(backup []byte, harm func([]byte) []byte) Restored {
	f.t.Helper()
	f.check(f.Close())
	if harm != nil {
		f.rewrite(mainFile, harm)
	}
	r, err := Restore(f.t.Context(), f.dir, bytes.NewReader(backup), RestoreOptions{Replace: true})
	f.check(err)
	f.open(f.dir)
	expect(f.t, "problems", f.problems(), "")
	return r
}

func (f *fixture) rewrite(name string, change func([]byte) []byte) {
	content, err := os.ReadFile(filepath.Join(f.dir, name))
	f.check(err)
	f.check(os.WriteFile(filepath.Join(f.dir, name), change(content), 0o600))
}

func (f *fixture) problems() string {
	f.t.Helper()
	c, err := f.Check(f.t.Context())
	f.check(err)
	return strings.Join(c.Problems, "\n")
}

func (f *fixture) tree() (all string) {
	f.check(filepath.WalkDir(f.dir, func(path string, _ fs.DirEntry, err error) error {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			path += fmt.Sprint(" ", info.Size(), info.ModTime())
		}
		all += path + "\n"
		return err
	}))
	return all
}

// meddler runs a function before the first write.
type meddler struct {
	bytes.Buffer
	first func()
}

func (m *meddler) Write(p []byte) (int, error) {
	if m.Len() == 0 {
		m.first()
	}
	return m.Buffer.Write(p)
}

func TestABackupIsOfOneMomentAndHoldsUpNothing(t *testing.T) {
	f, a, b := threeDays(t)
	// Enough that the first write comes before the history files are read.
	NewTable[string](f.Store, "filler").Put("x", strings.Repeat("x", 1<<20))
	wantA, wantB := f.history(a), f.history(b)
	file := &meddler{first: func() {
		f.hear(a, 3*day, "Too - Late")
		f.check(f.Seal(t0().AddDate(0, 0, 5)))
		_, err := f.Purge(f.exclude(ScopeHost, "b.example"))
		f.check(err)
		_, err = f.Expire(t0().AddDate(0, 0, 1))
		f.check(err)
	}}
	f.backupTo(file)
	expect(t, "files left", f.files(), "2026-03-02.db 2026-03-03.db 2026-03-04.db")

	dir := filepath.Join(t.TempDir(), "not", "yet")
	r, err := Restore(t.Context(), dir, file, RestoreOptions{})
	f.check(err)
	expect(t, "result", fmt.Sprint(r.Checked), "{2 9 2 []}")
	f.check(f.Close())
	f.open(dir)
	expect(t, "a", f.history(a), wantA)
	expect(t, "b", f.history(b), wantB)
}

func TestABadBackupChangesNothing(t *testing.T) {
	f, _, _ := threeDays(t)
	good := f.backup()
	f.check(f.Close())
	defer f.open(f.dir)
	before := f.tree()
	refused := func(file []byte, want string) {
		t.Helper()
		_, err := Restore(t.Context(), f.dir, bytes.NewReader(file), RestoreOptions{Replace: true})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		expect(t, "the directory", f.tree(), before)
	}
	made := func(format int, names ...string) []byte {
		text := fmt.Sprintf(`{"format":%d}`, format)
		entries := []entry{{labelName, int64(len(text)), strings.NewReader(text)}}
		for _, name := range names {
			entries = append(entries, entry{name, 1, strings.NewReader("x")})
		}
		var file bytes.Buffer
		f.check(writeArchive(&file, time.Now(), entries))
		return file.Bytes()
	}
	refused(nil, "not a Tuneping backup")
	refused([]byte("station_id,observed_at,raw_title\n"), "not a Tuneping backup")
	refused(made(FormatVersion+1), "upgrade tuneping")
	refused(made(FormatVersion), "lacks tuneping.db")
	refused(made(FormatVersion, mainFile), "tuneping.db is damaged")
	for _, name := range []string{"../tuneping.db", "history/../../x", filepath.Join(f.dir, "x"), "run/x"} {
		refused(made(FormatVersion, name), "no file of a data directory")
	}
	refused(good[:len(good)-1], "cut short")
	refused(good[:len(good)-4], "cut short")
	refused(append(bytes.Clone(good), "more"...), "damaged")
	rng := rand.New(rand.NewPCG(1, 2))
	for range 25 {
		at, flipped := 20+rng.IntN(len(good)-20), bytes.Clone(good)
		flipped[at] ^= 0xff
		refused(flipped, "damaged")
		refused(good[:at], "cut short")
	}
}

func TestARestoreKeepsOptOutsThatTheBackupCouldNotMatch(t *testing.T) {
	f, a, b := threeDays(t)
	backup := f.backup()
	f.check(f.Led([]StationNum{a.Num}, []Hop{{URL: a.URL}, {URL: f.url("http://cdn.example/a")}}, true))
	f.add("b", "http://moved.example/")
	f.exclude(ScopeHost, "cdn.example")
	_, err := f.Exclude(Exclusion{Scope: ScopeHost, Target: "moved.example", Purged: true})
	f.check(err)
	for range 2 {
		r := f.restore(backup, nil)
		expect(t, "kept and purged", fmt.Sprint(r.Kept, r.Purged, r.Unreadable), "[host:cdn.example host:moved.example] 3")
		expect(t, "shown", f.Shown(a.Num) || f.Shown(b.Num), false)
	}
	_, err = f.RemoveExclusions("host:cdn.example", "host:moved.example")
	f.check(err)
	expect(t, "hidden plays", f.Totals(t0()).Plays, 6)
	expect(t, "purged plays", f.history(b), "")
}

func TestARestoreSavesOptOutsFromADamagedStore(t *testing.T) {
	page := os.Getpagesize()
	for name, c := range map[string]struct {
		harm func([]byte) []byte
		kept string
	}{
		"no head":   {func(db []byte) []byte { clear(db[:2*page]); return db }, "[host:b.example]"},
		"cut short": {func(db []byte) []byte { return db[:2*page] }, "[]"},
		"empty":     {func([]byte) []byte { return nil }, "[]"},
		"one record": {func(db []byte) []byte {
			return bytes.ReplaceAll(db, []byte(`"target":"a.example"`), []byte(`"target":"x.example"`))
		}, "[host:b.example]"},
	} {
		t.Run(name, func(t *testing.T) {
			f, a, b := threeDays(t)
			f.hear(a, 3*day, `host:c.example{"scope":"host","target":"c.example"}`)
			f.exclude(ScopeHost, "a.example")
			backup := f.backup()
			f.exclude(ScopeHost, "b.example")
			r := f.restore(backup, c.harm)
			expect(t, "kept", fmt.Sprint(r.Kept), c.kept)
			expect(t, "b is shown", f.Shown(b.Num), c.kept == "[]")
			expect(t, "it says so", strings.Contains(r.Unreadable, "tuneping.db is damaged"), true)
			expect(t, "set aside", Exists(r.SetAside), true)
		})
	}
}

func TestARestoreCutShortIsFinishedAtTheNextStart(t *testing.T) {
	for done := range 6 {
		f, a, _ := threeDays(t)
		backup, want := f.backup(), f.history(a)
		f.hear(a, 3*day, "After - It")
		f.check(f.Seal(t0().AddDate(0, 0, 5)))
		newer := f.history(a)
		f.check(f.Close())
		ready := filepath.Join(f.dir, readyDir)
		_, err := stage(t.Context(), ready, bytes.NewReader(backup), optOuts{})
		f.check(err)
		f.check(os.Mkdir(filepath.Join(ready, asidePrefix+"x"), 0o700))
		entries, err := os.ReadDir(ready)
		f.check(err)
		moves, err := restoreMoves(f.dir, entries)
		f.check(err)
		for _, m := range moves[:done] {
			f.check(os.Rename(m.from, m.to))
		}
		f.open(f.dir)
		expect(t, "history", f.history(a), want)
		f.check(f.Close())
		f.open(filepath.Join(f.dir, asidePrefix+"x"))
		expect(t, "what was set aside", f.history(a), newer)
	}
}

func TestARestoreOverANewerFormatSaysThatOptOutsMayBeMissing(t *testing.T) {
	f, _, _ := threeDays(t)
	r := f.restore(f.backup(), func(db []byte) []byte {
		return bytes.ReplaceAll(db, fmt.Append(nil, "format", FormatVersion), fmt.Append(nil, "format", FormatVersion+1))
	})
	expect(t, "it says so", strings.Contains(r.Unreadable, fmt.Sprint("has format version ", FormatVersion+1)), true)
}
