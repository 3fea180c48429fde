package store

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// KeepHistory deletes the days that are older than keep, now and each hour until ctx ends. Zero keeps all.
func (s *Store) KeepHistory(ctx context.Context, keep time.Duration, log *slog.Logger) error {
	for running := keep > 0; running; running = sleep(ctx, time.Hour) {
		if days, err := s.Expire(s.SureNow().Add(-keep)); err != nil {
			log.Error("cannot delete old history; trying again in an hour", "error", err)
		} else if days > 0 {
			log.Info("deleted history older than --keep-history", "days", days)
		}
	}
	return nil
}

// Expire deletes the days of UTC that had ended by the given time, with the titles and tracks that only they had,
// and returns how many days that was.
func (s *Store) Expire(by time.Time) (days int, err error) {
	cutoff := spanAround(uint32(max(by.Unix(), 0)), day).start
	oldFile, oldPlay := func(seg *segment) bool { return seg.end <= cutoff }, func(p record) bool { return p.first < cutoff }
	s.sealing.Lock()
	defer s.sealing.Unlock()
	h, oldAside := s.openHistory(), s.setAsideBefore(cutoff)
	due := len(oldAside) > 0 || slices.ContainsFunc(h.segments, oldFile) || slices.ContainsFunc(h.hot, oldPlay)
	if h.close(); !due {
		return 0, nil
	}
	if err := s.beginRework(); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, s.endRework()) }()

	s.pastVersion.Add(1) // first, as a kept chart cannot take out plays that have gone
	titles := map[uint32]bool{}
	// Oldest first, so that a crash leaves no hole.
	for n := len(s.segments); n > 0 && oldFile(s.segments[n-1]); n-- {
		seg := s.segments[n-1]
		_ = seg.eachPlay(func(p record) { titles[p.title] = true }) // a damaged day expires too
		if err := os.Remove(seg.path); err != nil && !os.IsNotExist(err) {
			return days, err
		}
		s.files.Lock()
		s.segments = s.segments[:n-1]
		seg.close()
		s.files.Unlock()
		days++
	}
	for _, path := range oldAside {
		if err := os.Remove(path); err != nil {
			return days, err
		}
	}
	if err := syncDir(filepath.Join(s.dir, historyDir)); err != nil {
		return days, err
	}
	s.keepUnsealed(titles)

	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	s.feed.plays = slices.DeleteFunc(slices.Clone(s.feed.plays), func(p fed) bool { return oldPlay(p.record) })
	for _, sl := range s.slots[1:] {
		// A title that is still on air begins a new play at its next reading.
		if oldPlay(sl.onAir) {
			sl.onAir, sl.lastSeen = record{}, 0
		}
	}
	s.mu.Unlock()
	s.pastVersion.Add(1) // before the titles go, for an export that is under way
	return days, s.db.Update(func(tx *bolt.Tx) error {
		return errors.Join(s.putOnAir(tx), s.putFeed(tx), s.deleteTitles(tx, titles))
	})
}

// setAsideBefore goes by the names of damaged files, which begin with their day.
func (s *Store) setAsideBefore(cutoff uint32) []string {
	return slices.DeleteFunc(s.setAside(), func(path string) bool {
		name := filepath.Base(path)
		start, err := time.Parse(time.DateOnly, name[:min(len(name), len(time.DateOnly))])
		return err != nil || start.Unix() >= int64(cutoff)
	})
}
