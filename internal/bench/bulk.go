//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// bulk times the long commands on the large history, with no server running. Export and import take six hours of it.
func (b *bench) bulk() error {
	songs, songsErr := b.catalogue(b.scaled(fullTracks))
	records, stations, err := b.records()
	if err = errors.Join(err, songsErr); err != nil {
		return err
	}
	data, err := b.copyOfHistory(stations, songs)
	file := func(name string) string { return filepath.Join(b.work, name) }
	clean := func() error {
		return errors.Join(os.RemoveAll(file("other")), os.RemoveAll(file("plays.csv")), os.RemoveAll(file("backup")), os.RemoveAll(file("restored")))
	}
	if err = errors.Join(err, clean()); err != nil {
		return err
	}
	defer func() { _ = clean() }() // the next run would clear them too
	rows := []string{"command\tseconds\tpeak anonymous MB"}
	for _, job := range [][]string{
		{"station import", stations, "--data", file("other")},
		{"history export", "--from", "30h", "--to", "24h", "--output", file("plays.csv"), "--data", data},
		{"history import", file("plays.csv"), "--data", file("other")},
		{"backup", file("backup"), "--data", data},
		{"restore", file("backup"), "--data", file("restored")},
		{"check", "--data", data},
		{"optout add", records[len(records)/2].StationUUID, "--purge", "--data", data},
		{"reindex", "--data", data},
	} {
		cmd, start, peak := b.measured(b.binary, append(strings.Fields(job[0]), job[1:]...)...), time.Now(), 0.0
		cmd.Stderr = os.Stderr
		if err := cmd.Start(); err != nil {
			return err
		}
		done := make(chan error, 1)
		go func() { done <- cmd.Wait() }()
		for ; len(done) == 0; time.Sleep(20 * time.Millisecond) {
			u, _ := usageOf(cmd.Process.Pid) // it may just have ended
			peak = max(peak, u.anonMB)
		}
		if err := <-done; err != nil {
			return fmt.Errorf("%s: %w", job[0], err)
		}
		rows = append(rows, fmt.Sprintf("%s\t%.1f\t%.0f", job[0], time.Since(start).Seconds(), peak))
		fmt.Fprintln(os.Stderr, rows[len(rows)-1]) // as progress
	}
	table(rows...)
	return nil
}
