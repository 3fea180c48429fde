package store

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tuneping/tuneping/store/streamurl"
)

func TestPutStations(t *testing.T) {
	f := newFixture(t)
	d := Details{ID: "A", Name: "Quillon", URL: f.url("http://a.example/"), Country: "NL", Votes: 3}
	expect(t, "new", f.put(d).Outcome, Added)
	expect(t, "again", f.put(d).Outcome, Unchanged)
	expect(t, "by URL alone", f.put(Details{Name: "a.example", URL: d.URL}).Outcome, Unchanged)
	named := f.put(Details{Name: "Radio Quillon", URL: d.URL})
	if st := named.Station; named.Outcome != Updated || st.ID != "A" || st.Name != "Radio Quillon" || st.Country != "NL" {
		t.Errorf("by URL: %v %+v", named.Outcome, st)
	}

	other := Details{URL: f.url("http://b.example/")}
	twice, err := f.PutStations([]Details{other, other})
	f.check(err)
	if twice[0].Outcome != Added || twice[1].Outcome != Unchanged || len(twice[0].Station.ID) != 36 {
		t.Errorf("one URL twice: %+v", twice)
	}
	f.crash()
	expect(t, "stations", len(f.Stations()), 2)
}

func TestAnImportNeverOverwritesACorrection(t *testing.T) {
	f := newFixture(t)
	listed := Details{ID: "a", Name: "Listed", URL: f.url("http://listed.example/"), Country: "NL"}
	f.put(listed)
	_, err := f.Correct("a", Details{Name: "Corrected", URL: f.url("http://preferred.example/")}, FieldName|FieldURL, 0)
	f.check(err)
	f.restart()
	listed.Country = "BE"
	st := f.put(listed).Station
	expect(t, "station", st.Name+" "+st.URL.Host+" "+st.Country, "Corrected preferred.example BE")

	_, err = f.Correct("a", Details{}, 0, FieldName)
	f.check(err)
	st = f.put(listed).Station
	expect(t, "after releasing the name", st.Name+" "+st.URL.Host, "Listed preferred.example")
}

func TestARemovedStationComesBackWithItsHistory(t *testing.T) {
	f := newFixture(t)
	st := f.add("a", "http://a.example/")
	f.hear(st, 10, "X - One")
	_, err := f.RemoveStation("a")
	f.check(err)
	f.restart()
	_, trackShown := f.track("X - One")
	if len(f.Stations())+len(f.OptedOutStations()) > 0 || trackShown {
		t.Error("a removed station is shown")
	}
	expect(t, "outcome", f.put(Details{URL: st.URL}).Outcome, Added)
	expect(t, "history", f.history(st), "a X - One 10-10")
}

func TestFollowHasALimit(t *testing.T) {
	f := newFixture(t)
	f.add("a", "http://a.example/")
	f.add("b", "http://b.example/")
	for range 2 {
		_, err := f.Follow("a", true, 1)
		f.check(err)
	}
	if _, err := f.Follow("b", true, 1); !errors.Is(err, ErrTooManyFollowed) {
		t.Errorf("Follow: %v", err)
	}
}

func TestTablesReadTheirOwnWritesAndKeepThem(t *testing.T) {
	f := newFixture(t)
	table := NewTable[int](f.Store, "numbers")
	table.Put("a", 1)
	table.Put("b", 2)
	f.check(f.Flush())
	table.Delete("a")
	table.Put("c", 3)
	for range 2 {
		all, err := table.All()
		f.check(err)
		_, found, _ := table.Get("a")
		c, _, _ := table.Get("c")
		if !reflect.DeepEqual(all, map[string]int{"b": 2, "c": 3}) || found || c != 3 {
			t.Errorf("all %v, a found %v, c %d", all, found, c)
		}
		f.restart()
		table = NewTable[int](f.Store, "numbers")
	}
}

func TestCodecsRoundTripAndRefuseWhatIsCutShort(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	text := func() string {
		b := make([]byte, 1+random.IntN(200))
		for i := range b {
			b[i] = byte(random.Uint32())
		}
		return string(b)
	}
	for range 500 {
		url := streamurl.URL{Scheme: text(), Host: text(), Port: uint16(random.Uint32()), Target: text()}
		st := &Station{
			ID: text(), Name: text(), URL: url, StatusURL: url, Homepage: text(), Country: text(), Language: text(), Codec: text(),
			Tags: []string{text(), text()}, Bitrate: random.Int(), HLS: random.IntN(2) == 0, Votes: -random.Int(), Clicks: random.Int(),
			Corrected: Fields(random.IntN(64)), Followed: random.IntN(2) == 0, Removed: random.IntN(2) == 0, Retries: random.Int(),
		}
		encoded := st.encode()
		if got, err := decodeStation(encoded); err != nil || !reflect.DeepEqual(got, st) {
			t.Fatalf("%+v came back as %+v, %v", st, got, err)
		}
		if _, err := decodeStation(encoded[:random.IntN(len(encoded))]); err == nil {
			t.Fatal("a station cut short was read")
		}

		plays := make([]record, 1+random.IntN(20))
		for i := range plays {
			plays[i] = record{StationNum(random.Uint32()), random.Uint32(), random.Uint32(), random.Uint32()}
		}
		if got, err := decodeBatch(encodeBatch(plays)); err != nil || !slices.Equal(got, plays) {
			t.Fatalf("%v came back as %v, %v", plays, got, err)
		}
	}
}
