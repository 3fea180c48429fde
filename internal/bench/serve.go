//go:build linux

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	searches, requests, commands = 1000, 200, 10
	// The first reads of all stations take discovering; a restart has read most again after settling.
	discovering, settling = 5 * time.Minute, 4 * time.Minute
)

type times []time.Duration

func (t times) at(percent int) float64 {
	return slices.Sorted(slices.Values(t))[(len(t)*percent+99)/100-1].Seconds() * 1000
}

func (t times) row(name string) string {
	return fmt.Sprintf("%s\t%d\t%.1f\t%.1f\t%.0f", name, len(t), t.at(50), t.at(99), t.at(100))
}

// timed makes up to n calls, or as many as fit in 30 ms each. It pauses so that they take a fifth of the time at most.
func timed(n int, call func(i int) error) (t times, err error) {
	until := time.Now().Add(time.Duration(n) * 30 * time.Millisecond)
	for i := 0; i < n && err == nil && (i < commands || time.Now().Before(until)); i++ {
		start := time.Now()
		err = call(i)
		t = append(t, time.Since(start))
		time.Sleep(min(max(4*t[i], 15*time.Millisecond), time.Second))
	}
	return t, err
}

// copyOfHistory is the large history, to change at will.
func (b *bench) copyOfHistory(stations string, songs []song) (string, error) {
	source, err := b.largeHistory(stations, songs)
	data := filepath.Join(b.work, "copy")
	if err = errors.Join(err, os.RemoveAll(data)); err != nil {
		return "", err
	}
	// A copy may not be in the system's cache, as the files of a server that has been running are.
	return data, cmp.Or(quietly(exec.Command("cp", "-a", source, data)), quietly(exec.Command("sync")),
		quietly(exec.Command("find", data, "-type", "f", "-exec", "cksum", "{}", "+")))
}

// discover polls the large history's stations, once, until their sources are known.
func (b *bench) discover(stations string, songs []song) error {
	data, err := b.largeHistory(stations, songs)
	if _, missing := os.Stat(data + ".polled"); err != nil || missing == nil {
		return err
	}
	s, err := b.startServer(data)
	if err != nil {
		return err
	}
	if err := errors.Join(b.sleep(max(time.Duration(b.scale*float64(discovering)), time.Minute)), s.stop()); err != nil {
		return err
	}
	return os.WriteFile(data+".polled", nil, 0o644)
}

// serve times every interface on the large history, while all stations are polled on the same core.
func (b *bench) serve() error {
	songs, songsErr := b.catalogue(b.scaled(fullTracks))
	w, err := b.startWorld(0)
	if err = errors.Join(err, songsErr); err != nil {
		return err
	}
	defer w.stop()
	if err := b.discover(w.file, songs); err != nil {
		return err
	}
	data, err := b.copyOfHistory(w.file, songs)
	if err != nil {
		return err
	}
	s, err := b.startServer(data)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(b.seed, 3))
	var plain, typos []string
	for len(plain) < searches {
		// The API refuses a query of over 120 characters.
		if q, typo := songs[random.IntN(len(songs))].typed(random), songs[random.IntN(len(songs))].mistyped(random); max(len(q), len(typo)) < 120 {
			plain, typos = append(plain, q), append(typos, typo)
		}
	}
	rows, ours, err := b.timeInterfaces(s, w, data, plain, typos)
	u, usageErr := usageOf(s.Process.Pid)
	if err = errors.Join(err, usageErr, s.stop()); err != nil {
		table(rows...)
		return err
	}
	again, err := b.startServer(data)
	if err != nil {
		return err
	}
	if err := again.stop(); err != nil {
		return err
	}

	var all []string
	for _, s := range songs {
		all = append(all, s.artist+" "+s.name)
	}
	seconds, err := sqlite(b, "search", filepath.Join(b.work, fmt.Sprint("fts-", b.scale, ".db")), map[string][]string{"songs": all, "queries": plain[:len(ours)]})
	if err != nil {
		return err
	}
	var peer times
	for _, s := range seconds {
		peer = append(peer, time.Duration(s*1e9))
	}
	table(append(rows, peer.row("SQLite FTS5, in process, with the core to itself"))...)
	fmt.Printf("FTS5's p99 is %.1f times ours. The first answer came %.1f s after the start, and %.1f s after a restart. It held %.0f MB.\n",
		peer.at(99)/ours.at(99), s.ready.Seconds(), again.ready.Seconds(), u.anonMB)
	return nil
}

type heard struct {
	Station struct{ ID, Name, Country string }
	Track   struct {
		ID       string
		ArtistID string `json:"artist_id"`
	}
}

// samples are plays from history, so that tracks and artists are asked for as often as they play.
func samples(s *server, w *world, random *rand.Rand) (list []heard, err error) {
	for tries := 0; len(list) < requests && tries < 100*requests; tries++ {
		var page struct{ Data []heard }
		id := w.Stations[random.IntN(len(w.Stations))].ID
		body, missing := fetch(http.DefaultClient, s.url+"/v1/stations/"+id+"/history?limit=1&to="+time.Now().UTC().Add(-24*time.Hour).Format(time.RFC3339))
		if missing == nil && json.Unmarshal(body, &page) == nil && len(page.Data) > 0 && page.Data[0].Track.ID != "" {
			list = append(list, page.Data[0])
		}
	}
	if len(list) < requests {
		return nil, errors.New("too few stations have history")
	}
	return list, nil
}

func (b *bench) timeInterfaces(s *server, w *world, data string, plain, typos []string) (rows []string, search times, err error) {
	if err := b.sleep(max(time.Duration(b.scale*float64(settling)), time.Minute)); err != nil {
		return nil, nil, err
	}
	go b.saveProfiles(s, "serve", time.Minute)
	plays, err := samples(s, w, rand.New(rand.NewPCG(b.seed, 4)))
	fill := func(pattern string, i int, escape func(string) string) string {
		p := plays[i%len(plays)]
		return strings.NewReplacer("{q}", escape(plain[i]+" "), "{typo}", escape(typos[i]), "{station}", p.Station.ID, "{track}", p.Track.ID, "{artist}", p.Track.ArtistID,
			"{name}", escape(string([]rune(p.Station.Name + "      ")[:6])), "{country}", cmp.Or(p.Station.Country, "DE")).Replace(pattern)
	}
	rows = []string{"ms\tcalls\tp50\tp99\tworst"}
	for route := range strings.FieldsSeq(`/v1/tracks/search?q={q} /v1/tracks/search?q={typo} /v1/now-playing/search?q={q} /v1/stations?q={name}
		/v1/stations?country={country} /v1/stations/{station}/now-playing /v1/stations/{station}/history /v1/stations/{station}/stats /v1/tracks/{track}/plays
		/v1/tracks/{track}/stats /v1/artists/{artist} /v1/artists/{artist}/stats /v1/charts/tracks?country={country} /v1/charts/artists?days=1
		/v1/wishlists/preview?track_id={track} / /?q={q} /stations /stations/{station} /tracks/{track} /artists/{artist} /charts /status /bot /docs`) {
		n := requests
		if strings.HasPrefix(route, "/v1/tracks/search") {
			n = searches
		}
		if err != nil {
			return rows, nil, err
		}
		var t times
		t, err = timed(n, func(i int) error {
			_, err := fetch(http.DefaultClient, s.url+fill(route, i, url.QueryEscape))
			if err != nil && (strings.Contains(err.Error(), "404 Not Found") || strings.Contains(err.Error(), "no such track")) { // it has opted out since
				return nil
			}
			return err
		})
		fmt.Fprintln(os.Stderr, t.row(route)) // as progress
		if rows = append(rows, t.row(route)); search == nil {
			search = t
		}
	}
	for _, command := range []string{"search -- {q}", "history show {station}", "station show {station}", "station list --limit 20 -- {name}", "status", "optout list", "wishlist list"} {
		t, commandErr := timed(commands, func(i int) error {
			args := []string{"--data", data}
			for word := range strings.FieldsSeq(command) {
				args = append(args, fill(word, i, strings.TrimSpace))
			}
			return quietly(b.measured(b.binary, args...))
		})
		rows, err = append(rows, t.row("tuneping "+command)), errors.Join(err, commandErr)
	}
	return rows, search, err
}
