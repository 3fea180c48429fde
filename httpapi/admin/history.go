package admin

import (
	"bufio"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/playfile"
)

const (
	// A batch of an import is held in memory, and rewrites each day that it touches.
	batchPlays, batchBytes = 500_000, 32 << 20
	unknownNamed           = 10
)

// ExportQuery selects what to export. No stations means all.
type ExportQuery struct {
	Stations  []string  `json:"stations,omitempty"`
	From      time.Time `json:"from,omitzero"`
	To        time.Time `json:"to,omitzero"`
	JSONLines bool      `json:"json_lines,omitempty"`
}

func (c Config) exportHistory(q ExportQuery) (func(io.Writer) error, error) {
	stations, err := c.findAll(q.Stations)
	if stations == nil {
		stations = c.Store.Stations()
	}
	return func(w io.Writer) error {
		out := bufio.NewWriterSize(w, 64<<10)
		table, lines := csv.NewWriter(out), json.NewEncoder(out)
		lines.SetEscapeHTML(false)
		write := func(row httpapi.FlatRow) error { return lines.Encode(row) }
		if !q.JSONLines {
			write = func(row httpapi.FlatRow) error { return table.Write(row.CSV()) }
			_ = table.Write(httpapi.CSVHeader()) // out remembers a failure
		}
		err := c.Store.Export(stations, store.Window{From: q.From, To: q.To}, func(plays []store.Play) (err error) {
			for i := 0; i < len(plays) && err == nil; i++ {
				err = write(new(httpapi.NewRow(&plays[i])).Flat())
			}
			return err
		})
		return errors.Join(err, out.Flush())
	}, err
}

// findAll is nil for no names.
func (c Config) findAll(names []string) (stations []*store.Station, err error) {
	for _, name := range names {
		st, err := c.find(StationRef{Station: name})
		if err != nil {
			return nil, err
		}
		if !slices.Contains(stations, st) {
			stations = append(stations, st)
		}
	}
	return stations, nil
}

// ImportedPlays says what became of each row of a file.
type ImportedPlays struct {
	Rows     int `json:"rows"`
	Added    int `json:"added"`
	Known    int `json:"already_known"`
	Untitled int `json:"without_title"`
	OptedOut int `json:"opted_out"`
	Unknown  int `json:"of_unknown_stations"`
	// UnknownStations are the first of their ids.
	UnknownStations []string `json:"unknown_stations,omitempty"`
}

// importHistory keeps a copy of the file, so that all of it is checked before any of it is stored.
func (c Config) importHistory(ctx context.Context, upload io.Reader) (done ImportedPlays, err error) {
	spool, err := os.CreateTemp(c.Store.Dir(), "import-")
	if err != nil {
		return done, err
	}
	defer spool.Close()
	if err := os.Remove(spool.Name()); err != nil { // at once, so that not even a crash leaves it behind
		return done, err
	}
	if _, err := io.Copy(spool, upload); err != nil {
		return done, fmt.Errorf("cannot copy the file into the data directory: %w", err)
	}
	file, err := playfile.Check(spool)
	if err != nil {
		return done, badInput("%v; nothing was imported", err)
	}
	im := &importing{Config: c, stations: map[store.StationNum]*store.Station{}, now: time.Now()}
	im.Added, err = c.Store.Import(func(yield func([]store.PastPlay, error) bool) {
		going := true
		err := file.Each(func(p playfile.Play) bool {
			if im.take(p); len(im.batch) >= batchPlays || im.bytes >= batchBytes {
				going, im.batch, im.bytes = yield(im.batch, ctx.Err()), im.batch[:0], 0
			}
			return going
		})
		if going {
			yield(im.batch, err)
		}
	}, c.Titles.Parse)
	if err != nil {
		return done, fmt.Errorf("stopped after %d plays, and importing the file again adds the rest: %w", im.Added, err)
	}
	if im.Known = im.Rows - im.Added - im.Untitled - im.OptedOut - im.Unknown; im.Added > 0 {
		_, err = c.Titles.Study(ctx, slices.Collect(maps.Values(im.stations)))
	}
	return im.ImportedPlays, err
}

type importing struct {
	Config
	ImportedPlays
	stations map[store.StationNum]*store.Station
	now      time.Time
	batch    []store.PastPlay
	bytes    int
}

func (im *importing) take(p playfile.Play) {
	im.Rows++
	switch st, optedOut := im.Store.UnfilteredStation(p.StationID); {
	case optedOut:
		im.OptedOut++
	case st == nil || st.Removed:
		if im.Unknown++; len(im.UnknownStations) < unknownNamed && !slices.Contains(im.UnknownStations, p.StationID) {
			im.UnknownStations = append(im.UnknownStations, p.StationID)
		}
	case strings.TrimSpace(p.Raw) == "":
		im.Untitled++
	default:
		im.stations[st.Num], im.bytes = st, im.bytes+len(p.Raw)
		im.batch = append(im.batch, store.PastPlay{
			Station: st.Num, First: uint32(p.First.Unix()), Last: uint32(min(p.Last.Unix(), im.now.Unix())), Marked: p.Ad, Raw: strings.Clone(p.Raw),
		})
	}
}
