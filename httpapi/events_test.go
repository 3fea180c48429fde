package httpapi_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/store"
)

type listener struct {
	*site
	status int
	lines  *bufio.Scanner
	lastID string
}

func (s *site) listen(path string, header ...string) *listener {
	res := s.send(http.MethodGet, path, "", header...)
	s.Cleanup(func() { res.Body.Close() })
	return &listener{site: s, status: res.StatusCode, lines: bufio.NewScanner(res.Body)}
}

// data is "" at the end of the stream.
func (l *listener) data() string {
	for l.lines.Scan() {
		if id, ok := strings.CutPrefix(l.lines.Text(), "id: "); ok {
			l.lastID = id
		} else if data, ok := strings.CutPrefix(l.lines.Text(), "data: "); ok {
			return data
		}
	}
	return ""
}

func (l *listener) next(n int) (heard string) {
	for range n {
		var row httpapi.Row
		data := l.data()
		l.must(json.Unmarshal([]byte(data), &row))
		l.fits("an event", &huma.Schema{Ref: "#/components/schemas/Row"}, data)
		heard += row.Station.ID + ":" + row.RawTitle + ";"
	}
	return heard
}

func TestEventsAreFilteredAndResumed(t *testing.T) {
	s, now := newSite(t), time.Now()
	de, fr := s.add(store.Details{ID: "de", Country: "DE"}), s.add(store.Details{ID: "fr", Country: "FR"})
	s.play(de, now, "Wren - Before")
	all, station, query, country, sample := s.listen("/v1/events"), s.listen("/v1/events?station=de"), s.listen("/v1/events?q=kil"),
		s.listen("/v1/events?country=fr"), s.listen("/v1/events?sample=true")
	s.read(de, now, titleOf("news\n\ndata: forged"))
	s.read(fr, now, titleOf("Wren - Kiln"))
	s.play(de, now, "Wren - Tide")
	s.expect("all", all.next(1), "de:news\n\ndata: forged;")
	s.expect("station", station.next(2), "de:news\n\ndata: forged;de:Wren - Tide;")
	for name, l := range map[string]*listener{"query": query, "country": country, "sample": sample} {
		s.expect(name, l.next(1), "fr:Wren - Kiln;")
	}
	s.must(s.store.Seal(now.Add(2 * time.Hour)))
	s.expect("resumed", s.listen("/v1/events", "Last-Event-ID", all.lastID).next(2), "fr:Wren - Kiln;de:Wren - Tide;")

	_, err := s.store.Exclude(store.Exclusion{Scope: store.ScopeStation, Target: "de", Cause: store.CauseAdmin})
	s.must(err)
	s.expect("after an opt-out", s.listen("/v1/events?last_event_id=1").next(1), "fr:Wren - Kiln;")
	s.play(fr, now, "Wren - After")
	s.expect("the stream of a station that opted out", station.data(), "")
	s.problem(http.MethodGet, "/v1/events?station=de", http.StatusNotFound, "not_found")
	s.problem(http.MethodGet, "/v1/events?last_event_id=x", http.StatusBadRequest, "invalid_parameter")
}

func TestFewUnfilteredStreamsAreOpenAtOnce(t *testing.T) {
	s, statuses := newSite(t), ""
	for _, client := range "112123456789" {
		statuses += fmt.Sprint(s.listen("/v1/events", "X-Forwarded-For", "192.0.2."+string(client)).status, " ")
	}
	s.expect("statuses", statuses, "200 200 200 429 200 200 200 200 200 429 429 429 ")
	s.expect("a filtered one", fmt.Sprint(s.listen("/v1/events?q=love").status), "200")
}

func TestACountryHearsAStreamThatAnotherCountryListedFirst(t *testing.T) {
	s, now := newSite(t), time.Now()
	first := s.add(store.Details{ID: "de", Country: "DE"})
	puts, err := s.store.PutStations([]store.Details{{ID: "at", Country: "AT", URL: first.URL}, {ID: "again", Country: "AT", URL: first.URL}})
	s.must(err)
	other, heard := s.add(store.Details{ID: "other", Country: "AT"}), s.listen("/v1/events?country=at")
	for _, st := range []*store.Station{first, puts[1].Station, puts[0].Station} {
		s.read(st, now, titleOf("Wren - Kiln"))
	}
	s.play(other, now, "Wren - Tide")
	s.expect("the first event", heard.next(1), "at:Wren - Kiln;")
}
