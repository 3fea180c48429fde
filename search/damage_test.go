package search

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/blevesearch/bleve/v2"

	"github.com/tuneping/tuneping/store"
)

const damageTracks = 300

func overwrite(from, to float64) func(string) error {
	return func(path string) error {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		garbage := make([]byte, max(1, int((to-from)*float64(info.Size()))))
		_, _ = rand.NewChaCha8([32]byte{}).Read(garbage)
		_, err = f.WriteAt(garbage, int64(from*float64(info.Size())))
		// The file system's clock may not have moved since the index was written.
		return errors.Join(err, f.Close(), os.Chtimes(path, time.Time{}, info.ModTime().Add(time.Second)))
	}
}

func truncate(size int64) func(string) error {
	return func(path string) error { return os.Truncate(path, size) }
}

// settled has an index whose workers are idle, so that the test alone touches its files.
func settled(t *testing.T) *world {
	w := newWorld(t)
	w.playNumbered("Band - Song %d", damageTracks)
	w.write()
	w.awaitRest()
	return w
}

func (w *world) awaitRest() {
	w.await("Bleve to rest", func() bool {
		stats := w.index.disk.Load().bleve.StatsMap()["index"].(map[string]any)
		return stats["LastPersistedEpoch"] == stats["CurRootEpoch"] && stats["LastMergedEpoch"] == stats["CurRootEpoch"]
	})
	time.Sleep(20 * time.Millisecond) // its clean-up after that reports nothing
}

func (w *world) harm(pattern string, harm func(string) error) {
	paths, _ := filepath.Glob(filepath.Join(w.index.dir, pattern))
	if len(paths) == 0 {
		w.Fatal("no file is", pattern)
	}
	for _, path := range paths {
		w.must(harm(path))
	}
}

func (w *world) expectAll(n int) {
	w.Helper()
	if got := len(w.tracks("band song", 1000)); got != n {
		w.Errorf("found %d of %d", got, n)
	}
	w.expect("with a typo", w.tracks("bnad song 123", 5), "Band - Song 123")
}

func TestDamageIsRepaired(t *testing.T) {
	const segments, root, meta = "store/*.zap", "store/root.bolt", "index_meta.json"
	harms := []struct {
		name, files string
		do          func(string) error
		// unseen says when the damage is to nothing that Bleve reads, so that it need not be noticed.
		unseen string
	}{
		{"garbage segment", segments, overwrite(0, 1), ""},
		{"garbage in a segment", segments, overwrite(0.4, 0.8), ""},
		{"one byte of a segment", segments, overwrite(0.5, 0.5), ""},
		{"cut segment", segments, truncate(5000), ""},
		{"empty segment", segments, truncate(0), ""},
		{"deleted segment", segments, os.Remove, "open"},
		{"garbage root", root, overwrite(0, 1), ""},
		{"garbage in the root", root, overwrite(0.1, 1), ""},
		{"cut root", root, truncate(8192), ""},
		{"empty root", root, truncate(0), ""},
		{"deleted root", root, os.Remove, ""},
		{"garbage description", meta, overwrite(0, 1), "open"},
		{"deleted description", meta, os.Remove, "open"},
		{"deleted folder", "store", os.RemoveAll, ""},
	}
	for _, h := range harms {
		for _, when := range []string{"closed", "crashed", "open"} {
			t.Run(h.name+" while "+when, func(t *testing.T) {
				w := settled(t)
				if when != "open" {
					w.reopen()
				}
				if when == "crashed" {
					w.harm(sealName, os.Remove)
				}
				w.harm(h.files, h.do)
				w.expectAll(damageTracks)
				// Bleve itself may step back to an older state that it can load, which has its own cursor.
				steppedBack := w.index.disk.Load().cursor().track < damageTracks
				w.play("Band - Song After", 1)
				w.write()
				w.expectAll(damageTracks + 1)
				if w.rebuilds() == 0 && !steppedBack && when != h.unseen {
					t.Error("the damage was not noticed")
				}
				w.reopen()
				w.expectAll(damageTracks + 1)
			})
		}
	}
}

func TestASoundIndexIsKeptAfterACrash(t *testing.T) {
	w := settled(t)
	w.reopen()
	w.harm(sealName, os.Remove)
	if w.expectAll(damageTracks); w.index.disk.Load().cursor().track != damageTracks {
		t.Error("it was built again")
	}
}

func TestAMissingIndexIsBuilt(t *testing.T) {
	w := settled(t)
	w.reopen()
	w.must(os.RemoveAll(w.index.dir))
	w.expectAll(damageTracks)
}

func TestAFaultInASearchIsRepaired(t *testing.T) {
	w, calls := settled(t), 0
	w.must(w.index.withView(t.Context(), position{}, func(v *view) error {
		if calls++; calls == 1 {
			w.harm("store/*.zap", truncate(0)) // after the files were checked, so that reading them faults
		}
		found := 0
		docs, err := v.with(fieldWords, "band")
		if err == nil {
			err = v.each(docs, func(nums []store.TrackNum) { found += len(nums) })
		}
		if err == nil && found != damageTracks {
			t.Errorf("found %d", found)
		}
		return err
	}))
	if calls != 2 || w.rebuilds() != 1 {
		t.Errorf("%d calls and %d rebuilds", calls, w.rebuilds())
	}
}

func TestAFullDiskIsNotDamage(t *testing.T) {
	for cause, want := range map[syscall.Errno]bool{syscall.ENOSPC: false, syscall.EIO: true} {
		if err := writeFailure(errors.New("persisting: " + cause.Error())); err == nil || errors.Is(err, errDamaged) != want {
			t.Errorf("%v gives %v", cause, err)
		}
	}
}

func TestAnIndexOfAnotherVersionIsRebuilt(t *testing.T) {
	w := settled(t)
	mark, err := fingerprint(w.store, damageTracks, mappingVersion+1)
	w.must(err)
	w.must(w.index.disk.Load().bleve.SetInternal([]byte(fingerprintKey), []byte(mark)))
	w.reopen()
	if w.expectAll(damageTracks); w.rebuilds() != 1 {
		t.Errorf("%d rebuilds", w.rebuilds())
	}
}

func TestAnIndexOfAnotherProgramIsRebuilt(t *testing.T) {
	w := newWorld(t)
	w.playNumbered("Band - Song %d", damageTracks)
	other, err := bleve.New(w.index.dir, bleve.NewIndexMapping())
	w.must(err)
	w.must(other.Close())
	w.write()
	w.expectAll(damageTracks)
}

func TestAnIndexOfAnotherStoreIsRebuilt(t *testing.T) {
	for name, history := range map[string]struct{ shared, own int }{
		"an older backup": {200, 0}, "a backup that went on": {damageTracks - 1, 50}, "a stranger": {0, damageTracks},
	} {
		t.Run(name, func(t *testing.T) {
			from, w := settled(t), newWorld(t)
			from.reopen()
			w.must(os.CopyFS(w.index.dir, os.DirFS(from.index.dir)))
			w.playNumbered("Band - Song %d", history.shared)
			w.playNumbered("Other - Tune %d", history.own)
			w.play("Other - Newest", 1)
			w.write()
			got := fmt.Sprint(len(w.tracks("band", 1000)), len(w.tracks("other", 1000)), w.rebuilds())
			if want := fmt.Sprint(history.shared, history.own+1, 1); got != want {
				t.Errorf("old tracks, new tracks and rebuilds are %s, want %s", got, want)
			}
		})
	}
}
