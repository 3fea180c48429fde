package store

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"
)

func TestCheckNamesEachDamagedFile(t *testing.T) {
	const first, second = "history/2026-03-01.db", "history/2026-03-02.db"
	update := func(change func(*bolt.Tx) error) func(*fixture) {
		return func(f *fixture) { f.check(f.db.Update(change)) }
	}
	for name, c := range map[string]struct {
		harm func(*fixture)
		want []string
	}{
		"two files": {func(f *fixture) {
			_, block, err := f.segments[1].blockAfter(byTitle, nil)
			f.check(err)
			f.rewrite(first, func(b []byte) []byte { b[bytes.LastIndex(b, block)+len(block)-1] ^= 1; return b })
			f.rewrite(second, func(b []byte) []byte { return b[:2*os.Getpagesize()] })
		}, []string{first, second}},
		"a day under another name": {func(f *fixture) {
			f.check(os.Rename(filepath.Join(f.dir, first), filepath.Join(f.dir, "history/2026-03-03.db")))
			f.restart()
		}, []string{"counts 9 plays"}},
		"a lost day": {func(f *fixture) {
			f.check(os.Remove(filepath.Join(f.dir, first)))
			f.restart()
		}, []string{"counts 9 plays and history has 6"}},
		"a lost title": {update(func(tx *bolt.Tx) error { return tx.Bucket([]byte(titlesBucket)).Delete(key32(uint32(1))) }),
			[]string{first + " is damaged: a play has title 1"}},
		"a number used twice": {update(func(tx *bolt.Tx) error {
			return putLog(tx, 9, []record{{station: 1, title: 1, first: endOfTime - 2}, {station: 1, title: 2, first: endOfTime - 1}})
		}), []string{"tuneping.db is damaged: a sequence number"}},
		"an unknown station": {update(func(tx *bolt.Tx) error { return putLog(tx, 10, []record{{station: 7, title: 1, first: 1}}) }),
			[]string{"tuneping.db is damaged: a play is of station 7"}},
	} {
		t.Run(name, func(t *testing.T) {
			f, _, _ := threeDays(t)
			expect(t, "problems before", f.problems(), "")
			c.harm(f)
			got := strings.Split(f.problems(), "\n")
			for i, want := range c.want {
				if len(got) != len(c.want) || !strings.Contains(got[i], want) {
					t.Errorf("got %q, want %q", got, want)
				}
			}
		})
	}
}

func TestAnyPageOfTheMainFileMayBeDamagedWithoutACrash(t *testing.T) {
	f, a, _ := threeDays(t)
	want := f.history(a)
	var used bytes.Buffer
	f.check(f.db.View(func(tx *bolt.Tx) error { _, err := tx.WriteTo(&used); return err }))
	sound := used.Bytes()
	rng, size, noticed := rand.NewChaCha8([32]byte{}), os.Getpagesize(), 0
	for at := 2 * size; at < len(sound); at += size {
		dir := t.TempDir()
		f.check(os.CopyFS(filepath.Join(dir, historyDir), os.DirFS(filepath.Join(f.dir, historyDir))))
		harmed := bytes.Clone(sound)
		_, _ = rng.Read(harmed[at : at+size])
		f.check(os.WriteFile(filepath.Join(dir, mainFile), harmed, 0o600))
		s, err := Open(dir, Options{Throwaway: true})
		if errors.Is(err, ErrDamaged) {
			noticed++
			continue
		}
		f.check(err)
		if g := (&fixture{s, t}); g.problems() != "" {
			noticed++
		} else {
			expect(t, "history that passed", g.history(a), want)
		}
		f.check(s.closeFiles())
	}
	expect(t, "some damage was noticed", noticed > 0, true)
}
