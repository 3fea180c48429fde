package httpapi_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tuneping/tuneping/store"
)

func (s *site) csv(path string) [][]string {
	s.Helper()
	r := s.do(http.MethodGet, path)
	s.expect("type", r.header.Get("Content-Type"), "text/csv; charset=utf-8")
	records, err := csv.NewReader(strings.NewReader(r.body)).ReadAll()
	s.must(err)
	return records
}

func TestCSVCells(t *testing.T) {
	s := newSite(t)
	st := s.add(store.Details{ID: "a", Name: "=1+1", Country: "DE"})
	s.expect("no plays", fmt.Sprint(s.csv("/v1/stations/a/history?format=csv")), "[[station_id station_name country observed_at "+
		"raw_title artist title track_id classification confidence started_at start_uncertainty_seconds confirmed_at raw_title_base64]]")
	s.play(st, march(1, 0, 0), "+44 - @home")
	row := s.csv("/v1/stations/a/history?format=csv")[1]
	row[7] = "id"
	s.expect("row", strings.Join(row, "|"),
		"a|'=1+1|DE|2024-03-01T00:00:00Z|'+44 - @home|'+44|'@home|id|song|high|2024-03-01T00:00:00Z||2024-03-01T00:00:00Z|")

	for i, c := range [][2]string{
		{"-M-", "'-M-"}, {" =1", " '=1"}, {"\t=1", "\t'=1"}, {"a;=1", "a;'=1"}, {`a;"=1`, `a;"'=1`}, {"＝1", "'＝1"},
		{`1+1=2, "Кино"`, `1+1=2, "Кино"`},
	} {
		s.play(st, march(2, i, 0), c[0])
		s.expect(c[0], s.csv("/v1/stations/a/history?format=csv")[1][4], c[1])
	}
}

func TestCSVHasEveryPage(t *testing.T) {
	const plays = 2500
	s := newSite(t)
	st := s.add(store.Details{ID: "a"})
	for i := range plays {
		s.read(st, march(1, 0, 0).Add(time.Duration(i)*time.Minute), titleOf(fmt.Sprint(i)))
	}
	s.must(s.store.Flush())
	for query, want := range map[string]int{"": plays, "&limit=7": 7, "&from=2024-03-02": plays - 24*60} {
		rows := s.csv("/v1/stations/a/history?format=csv" + query)[1:]
		if len(rows) != want {
			t.Errorf("%q: %d rows, want %d", query, len(rows), want)
		}
		for i, row := range rows {
			if row[4] != fmt.Sprint(plays-1-i) {
				t.Fatalf("%q: row %d is %v", query, i, row)
			}
		}
	}
}
