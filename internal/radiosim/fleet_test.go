package radiosim

import (
	"bufio"
	"crypto/tls"
	"io"
	"net"
	"net/http/httputil"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func startFleet(t *testing.T, seed uint64, n int) *Fleet {
	f := must(StartFleet(seed, n))
	t.Cleanup(f.Close)
	return f
}

func TestFleetFollowsFromItsSeed(t *testing.T) {
	describe := func(seed uint64, n int) (stations []Station, plays []Play) {
		day := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
		for _, s := range startFleet(t, seed, n).Stations[:40] {
			plays = append(plays, s.Plays(day, day.Add(3*time.Hour))...)
			s.URL, s.rotation = "", nil
			stations = append(stations, s)
		}
		return stations, plays
	}
	stations, plays := describe(1, 40)
	sameStations, samePlays := describe(1, 60)
	otherStations, otherPlays := describe(2, 40)
	equal(t, "same stations", reflect.DeepEqual(stations, sameStations), true)
	equal(t, "same plays", slices.Equal(plays, samePlays), true)
	equal(t, "another seed, same stations", reflect.DeepEqual(stations, otherStations), false)
	equal(t, "another seed, same plays", slices.Equal(plays, otherPlays), false)
}

func TestPlaysJoinUpWithWhatIsOnAir(t *testing.T) {
	inventor := newInventor(1)
	rapid.Check(t, func(t *rapid.T) {
		s := inventor.station()
		from := time.Unix(rapid.Int64Range(0, 4e9).Draw(t, "from"), 0)
		to := from.Add(time.Duration(rapid.IntRange(1, 4*3600).Draw(t, "seconds")) * time.Second)
		plays := s.Plays(from, to)
		if plays[0].Start.After(from) || plays[len(plays)-1].End.Before(to) {
			t.Fatalf("%v does not cover the period", plays)
		}
		for i, p := range plays {
			if s.TitleAt(p.Start) != p.Title || s.TitleAt(p.End.Add(-1)) != p.Title || s.TitleAt(p.End) == p.Title {
				t.Fatalf("%v is not what was on air", p)
			}
			if i > 0 && !p.Start.Equal(plays[i-1].End) {
				t.Fatalf("a gap before %v", p)
			}
			if length := p.End.Sub(p.Start); p.Song && (length < 150*time.Second || length > 5*time.Minute) {
				t.Fatalf("%v lasts %v", p, length)
			}
		}
	})
}

func TestFleetIsVaried(t *testing.T) {
	f, now := startFleet(t, 1, 300), time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	names, songs, onAir, counts := map[string]bool{}, map[string]bool{}, map[string]int{}, map[string]int{}
	for _, s := range f.Stations {
		names[s.Name] = true
		for _, p := range s.Plays(now.Add(-48*time.Hour), now) {
			if p.Song {
				songs[p.Title] = true
			}
		}
		if title := s.TitleAt(now); strings.Contains(title, " - ") {
			onAir[title]++
			counts["shared songs"] += min(onAir[title]-1, 1)
		}
		for trait, has := range map[string]bool{
			"status page": s.StatusPage, "dead": s.Dead, "untitled": s.Untitled, "SHOUTcast": s.Kind == Shoutcast1,
			"https": strings.HasPrefix(s.URL, "https"), "playlist": strings.HasSuffix(s.URL, ".pls"), "Ogg": s.Codec.isOgg(),
		} {
			if has {
				counts[trait]++
			}
		}
	}
	equal(t, "distinct names", len(names), 300)
	counts["songs"], counts["listeners"] = len(songs), len(f.hosts)
	for trait, bounds := range map[string][2]int{
		"status page": {135, 165}, "dead": {2, 9}, "untitled": {2, 9}, "SHOUTcast": {5, 30}, "https": {30, 100},
		"playlist": {5, 30}, "Ogg": {2, 20}, "songs": {1800, 2400}, "shared songs": {5, 150}, "listeners": {20, 60},
	} {
		if n := counts[trait]; n < bounds[0] || n > bounds[1] {
			t.Errorf("%s: %d, want %v", trait, n, bounds)
		}
	}
}

// tuneIn follows redirects and playlists, and returns the text in which the title should be.
func tuneIn(t *testing.T, f *Fleet, address string) string {
	u := must(url.Parse(address))
	equal(t, "host", u.Hostname(), "127.0.0.1")
	conn := must(net.Dial("tcp", u.Host))
	defer conn.Close()
	if u.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{RootCAs: f.CA.Pool(), ServerName: u.Hostname()})
	}
	c := ask(conn, u.Path)
	head := c.head()
	if strings.HasPrefix(u.Path, "/listen/") {
		return tuneIn(t, f, regexp.MustCompile(`https?://\S+`).FindString(head+string(must(io.ReadAll(c.in)))))
	}
	if strings.Contains(head, "chunked") {
		c.in = bufio.NewReader(httputil.NewChunkedReader(c.in))
	}
	if metaInt := regexp.MustCompile(`icy-metaint:(\d+)`).FindStringSubmatch(head); metaInt != nil {
		return c.text(must(strconv.Atoi(metaInt[1])))
	}
	if strings.Contains(head, "/ogg") {
		return c.take(500)
	}
	return head
}

func TestEveryFleetStationPlaysItsRotation(t *testing.T) {
	f := startFleet(t, 1, 300)
	for _, s := range f.Stations {
		before := time.Now()
		text := tuneIn(t, f, s.URL)
		switch {
		case s.Dead:
			contains(t, text, " 404 ")
		case s.Untitled:
			equal(t, s.Name+" has a title", strings.Contains(strings.ToLower(text), "title="), false)
		case !slices.ContainsFunc(s.Plays(before, time.Now().Add(1)), func(p Play) bool {
			artist, title := splitTitle(p.Title)
			return text == "StreamTitle='"+p.Title+"';" || s.Codec.isOgg() && strings.Contains(text, artist) && strings.Contains(text, "title="+title)
		}):
			t.Errorf("%s plays %q, want %q", s.Name, text, s.TitleAt(before))
		}
	}
	f.Close()
	for _, h := range f.hosts {
		equal(t, "requests kept", len(h.Requests()), 0)
	}
}
