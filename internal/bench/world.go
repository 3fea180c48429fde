//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/poller/policy"
)

// world is the directory's stations on loopback, and what their operators would see.
type world struct {
	*radiosim.World
	file string // its stations, for import
	stop func()

	mu                      sync.Mutex
	requests, secure, audio int
	nameless                int
	// A stream that is listed under several URLs is read once for each, until that is known.
	discovered time.Time
	atFirst    int
	early      []string
	asked      map[string]time.Time // of each stream
}

func (b *bench) records() ([]radiosim.DirectoryRecord, string, error) {
	records := radiosim.SyntheticDirectory(55_000, 1)
	if b.directory != "" {
		file, err := os.Open(b.directory)
		if err != nil {
			return nil, "", err
		}
		defer file.Close()
		if records, err = radiosim.ReadDirectory(file); err != nil || b.scale == 1 {
			return records, b.directory, err
		}
	}
	// Ids are random, so the first few by id are a fair sample.
	slices.SortFunc(records, func(a, b radiosim.DirectoryRecord) int { return strings.Compare(a.StationUUID, b.StationUUID) })
	records = records[:min(len(records), b.scaled(len(records)))]
	path := filepath.Join(b.work, "stations.json")
	content, err := json.Marshal(records)
	return records, path, errors.Join(err, os.WriteFile(path, content, 0o644))
}

func (b *bench) startWorld(starting time.Duration) (*world, error) {
	records, file, err := b.records()
	ca, caErr := radiosim.NewCA()
	if err = errors.Join(err, caErr); err != nil {
		return nil, err
	}
	w := &world{World: radiosim.NewFullSizeWorld(records, 1), file: file, asked: map[string]time.Time{}, discovered: time.Now().Add(starting)}
	w.OnRequest(w.note)
	if err := os.WriteFile(filepath.Join(b.work, "roots.pem"), ca.PEM(), 0o644); err != nil {
		return nil, err
	}
	w.stop, err = w.Listen(ca)
	return w, err
}

// note is told of connections as they end.
func (w *world) note(r radiosim.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.requests++
	if r.TLS {
		w.secure++
	}
	if r.Target == "" {
		return // it ended in the handshake
	}
	if !strings.HasPrefix(r.UserAgent, policy.RobotsToken+"/") {
		w.nameless++
	}
	if r.Bytes > 8<<10 && r.Status == 200 && r.IcyMetaData != "" {
		key := r.Local.String() + r.Target
		switch w.audio++; {
		case r.Time.Sub(w.asked[key]) >= policy.StreamInterval*8/10:
		case r.Time.Before(w.discovered):
			w.atFirst++
		default:
			w.early = append(w.early, fmt.Sprint(key, " after ", r.Time.Sub(w.asked[key]).Round(time.Second)))
		}
		w.asked[key] = r.Time
	}
}

func (w *world) reportPromises() {
	w.mu.Lock()
	defer w.mu.Unlock()
	fmt.Printf("Of %d requests, %d were a third to their address, %d had no name, and %d read a stream early (%d more while starting).\n",
		w.requests, w.Thirds.Load(), w.nameless, len(w.early), w.atFirst)
	table(w.early[:min(len(w.early), 30)]...)
}

func (w *world) counts() (requests, secure, audio int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.requests, w.secure, w.audio
}
