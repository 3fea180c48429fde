package radiosim

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestReadDirectory(t *testing.T) {
	const plain = `[{"stationuuid":"u","name":"N","url":"http://x/","codec":"AAC+","bitrate":64,"hls":1,"countrycode":"IT","votes":3}]`
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	must(w.Write([]byte(plain)))
	_ = w.Close()
	for _, file := range []string{plain, zipped.String()} {
		equal(t, "record", must(ReadDirectory(strings.NewReader(file)))[0], DirectoryRecord{"u", "N", "http://x/", "AAC+", 64, 1, "IT"})
		_, err := ReadDirectory(strings.NewReader(file[:40]))
		contains(t, fmt.Sprint(err), "unexpected EOF")
	}
}

func TestWorldIsAsItSays(t *testing.T) {
	tally := checkWorld(t, SyntheticDirectory(3000, 1))
	for label := range strings.FieldsSeq("icecast icecast-2.5 icecast-kh shoutcast-1 shoutcast-2 azuracast rsas web dead off-air full hidden " +
		"no-status-page wrong-page zero-block intro pre-roll no-metadata redirect robots stock-robots x-robots-tag password " +
		"pls m3u asx xspf nested-pls mislabelled-pls ogg opus flac hls-extinf hls-attributes hls-aac hls-ts hls-mp4 hls-untitled master") {
		if tally[label] == 0 {
			t.Errorf("no station is %s", label)
		}
	}
	if titled := tally["titled"]; titled < 2100 || titled > 2700 {
		t.Errorf("%d of 3000 stations are titled", titled)
	}
}

// checkWorld visits every station, and counts the labels and expectations.
func checkWorld(t *testing.T, records []DirectoryRecord) map[string]int {
	tally := map[string]int{}
	synctest.Test(t, func(t *testing.T) {
		w, n := NewWorld(records, 7), NewNetwork()
		defer n.Close()
		n.SetRetention(false)
		v := visitor{t, n.DialContext, must(NewCA())}
		w.Serve(n, v.ca)
		found, refusing := make([]Expectation, len(records)), map[string]bool{}
		host := func(s WorldStation) string { return must(url.Parse(s.URL)).Hostname() }
		for i, s := range w.Stations {
			found[i] = findOut(v, w, s)
			refusing[host(s)] = refusing[host(s)] || found[i] == Refuses
		}
		for i, s := range w.Stations {
			if refusing[host(s)] {
				found[i] = Refuses
			}
			equal(t, s.Kind+" "+s.URL, s.Expect.String()+s.ID, found[i].String()+records[i].StationUUID)
			for _, label := range append(strings.Split(s.Kind, "/"), s.Expect.String()) {
				tally[label]++
			}
		}
	})
	return tally
}

func findOut(v visitor, w *World, s WorldStation) Expectation {
	outcome, u, seen := v.visit(s.URL)
	if outcome != Titled {
		return outcome
	}
	at := time.Now()
	if strings.Contains(s.Kind, "hls") {
		at = at.Add(-segmentLength)
	}
	title, server := s.TitleAt(at), w.origins[netip.MustParseAddrPort(u.Host)].server
	m := cmp.Or(server.mount(u.Path), server.aliasedMount(u.Path))
	if title == "" && m != nil {
		title = m.TitleAt(at) // which must then be nowhere
	}
	artist, song := splitTitle(title)
	has := func(text string) bool {
		text = strings.NewReplacer("&amp;", "&", `\u0026`, "&").Replace(text)
		return strings.Contains(text, artist) && strings.Contains(text, song)
	}
	if title == "" && !strings.Contains(seen, "no desc") {
		v.t.Errorf("%s has no title and does not say so", s.URL)
	}
	if title != "" && (has(seen) || m != nil && has(v.pages(u, m.sid()))) {
		return Titled
	}
	return Untitled
}

func TestWorldTitles(t *testing.T) {
	records, start := SyntheticDirectory(2000, 3), time.Unix(1.8e9, 0)
	equal(t, "same records", slices.Equal(records, SyntheticDirectory(2000, 3)), true)
	w, twin, owners := NewWorld(records, 1), NewWorld(records, 1), map[string]string{}
	for i, s := range w.Stations {
		title := s.TitleAt(start)
		equal(t, "same world", twin.Stations[i].Kind+twin.Stations[i].TitleAt(start), s.Kind+title)
		if s.Expect != Titled {
			continue
		}
		mount, _, _ := strings.Cut(s.URL, "?")
		owners[title], owners[mount] = cmp.Or(owners[title], mount), cmp.Or(owners[mount], title)
		equal(t, "owners of "+title, owners[title]+owners[mount], mount+title)
		if i%40 != 0 {
			continue
		}
		var changes []int
		for second := 1; len(changes) < 2 && second <= 600; second++ {
			if next := s.TitleAt(start.Add(time.Duration(second) * time.Second)); next != title {
				title, changes = next, append(changes, second)
			}
		}
		if length := changes[1] - changes[0]; length < 180 || length > 300 {
			t.Errorf("a title lasts %d s", length)
		}
	}
}

func TestWorldWithOddURLs(t *testing.T) {
	var records []DirectoryRecord
	for _, address := range []string{"http://radio.example/", "mms://127.10.0.1:28000/", "http://127.10.0.1:80;", ""} {
		records = append(records, DirectoryRecord{URL: address})
	}
	for _, s := range NewWorld(records, 1).Stations {
		equal(t, s.URL, s.Kind+" "+s.Expect.String()+s.TitleAt(time.Now()), "bad-url unreachable")
	}
}
