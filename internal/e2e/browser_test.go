package e2e

import (
	"bytes"
	bin "encoding/binary"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// startDemo also points the commands at the demo's data.
func startDemo(t *testing.T) (tp *tuneping, scratch string) {
	tp, scratch = newTuneping(t), t.TempDir()
	tp.env = []string{"TMPDIR=" + scratch}
	tp.start("demo")
	dirs, err := filepath.Glob(filepath.Join(scratch, "tuneping-demo-*"))
	must(t, err)
	tp.env = append(tp.env, "TUNEPING_DATA="+dirs[0])
	return tp, scratch
}

// audible is a station with a status page for the bot, and ten minutes of silence for a browser.
type audible struct {
	*httptest.Server
	title     atomic.Value
	listeners atomic.Int32
}

func newAudible(t *testing.T, title string) *audible {
	const rate, length = 8000, 8000 * 600
	a := &audible{}
	a.title.Store(title)
	var wave bytes.Buffer
	wave.WriteString("RIFF\xff\xff\xff\x7fWAVEfmt ")
	must(t, bin.Write(&wave, bin.LittleEndian, []uint32{16, 1<<16 | 1, rate, rate, 8<<16 | 1}))
	wave.WriteString("data\x00\xff\xff\x7f" + strings.Repeat("\x80", length))
	a.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Server", "Icecast 2.4.4")
		switch {
		case r.URL.Path == "/status-json.xsl":
			fmt.Fprintf(w, `{"icestats":{"source":{"listenurl":"%s/live","title":%q}}}`, a.URL, a.title.Load())
		case r.URL.Path != "/live":
			http.NotFound(w, r)
		case strings.HasPrefix(r.UserAgent(), "Mozilla"):
			a.listeners.Add(1)
			_, _ = w.Write(wave.Bytes())
		default:
			w.Header().Set("Content-Type", "audio/mpeg")
			w.Header().Set("Icy-Metaint", "16")
			fmt.Fprintf(w, "%s\x0cStreamTitle='%s';%s", strings.Repeat("\xff", 16), a.title.Load(), make([]byte, 200))
		}
	}))
	t.Cleanup(func() { a.CloseClientConnections(); a.Close() })
	return a
}

func TestTheDemoInABrowser(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror=alert(1)> Tide`
	b, station := newTab(t), newAudible(t, "Ovrenna Quill - Harbourlight")
	tp, scratch := startDemo(t)
	id := tp.add(station.URL+"/live", "Quay <b>FM</b>")
	tp.onAir("harbourlight", id, "Ovrenna Quill - Harbourlight", "icy|icecast")
	_, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"})
	must(t, err)

	b.open(tp.url)
	if size := evaluate[int](b, `performance.getEntries().reduce((sum, e) => sum + (e.decodedBodySize ?? 0), 0)`); size > 100_000 || size < 10_000 {
		t.Errorf("a first visit is %d bytes before compression", size)
	} else {
		t.Logf("a first visit is %d bytes, and %d as sent", size, evaluate[int](b, `performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0)`))
	}
	b.sees("[data-feed] .arrived", "started")

	// Results come while typing, and one tap wishes for what nobody has played.
	b.types("input[name=q]", "ovrenna zyxxt")
	b.sees("#results", "Nothing found for “ovrenna zyxxt”")
	b.click("#results .wish")
	b.sees("#toasts", "“ovrenna zyxxt” is on your wishlist. It did not play last week.")
	b.sees("#results .wish.done", "On your wishlist")
	b.types("input[name=q]", strings.Repeat("\b", len("zyxxt"))+"harb")
	b.sees("#results article", "Harbourlight Ovrenna Quill")
	if foreign := evaluate[[]string](b, `performance.getEntriesByType("resource").map((e) => e.name).filter((url) => !url.startsWith(location.origin))`); len(foreign) > 0 || station.listeners.Load() > 0 {
		t.Errorf("before Listen was pressed it loaded %q", foreign)
	}

	// The player plays on from page to page.
	b.click("#results article .listen")
	b.sees(`#player[data-state=playing]`, "Quay <b>FM</b> Ovrenna Quill - Harbourlight")
	b.click(`#results article a[href^="/tracks/"]`)
	b.sees("h1", "Harbourlight")
	b.click(`.by a`)
	b.sees("h1", "Ovrenna Quill")
	b.click(`#wish .wish`)
	b.sees("#wish .done", "On your wishlist")
	b.click(`#on-air a[href^="/stations/"]`)
	b.sees("#history", "Times in Asia/Tokyo")
	b.sees("#now", "Harbourlight")

	station.title.Store("Ovrenna Quill - " + markup)
	b.sees("#now", markup)
	b.sees("#days", markup)
	b.sees("#toasts", "Ovrenna Quill - "+markup+"started just now on Quay <b>FM</b>")
	b.sees(`#player[data-state=playing]`, markup)
	if n := evaluate[int](b, `document.querySelectorAll("b, img[onerror]").length`); n > 0 || station.listeners.Load() != 1 {
		t.Errorf("%d elements came from titles, and the station was dialled %d times", n, station.listeners.Load())
	}
	b.click(`nav a[href="/wishlist"]`)
	b.sees("#alerts", markup)
	evaluate[bool](b, `history.back(), true`)
	b.sees("h1", "Quay <b>FM</b>")
	b.click("#player [data-toggle]")
	b.sees(`#player[data-state=stopped]`, "Stopped")

	// The check of the console can fail.
	evaluate[bool](b, `setTimeout(() => { throw new Error("planted") }), true`)
	eventually(t, "the planted error shows", func() bool {
		errors := b.takeErrors()
		if len(errors) > 1 {
			t.Errorf("the console has %q", errors)
		}
		return len(errors) > 0
	})
	b.open("about:blank")
	if status := tp.signal(syscall.SIGINT); status != 0 {
		t.Errorf("Ctrl-C ended it with status %d", status)
	}
	for _, dir := range []string{scratch, tp.data} {
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("the demo left %v behind", left)
		}
	}
}

// awkward gives the demo a station with long, Japanese and Arabic titles, and returns its id.
func awkward(t *testing.T, tp *tuneping) string {
	titles := []string{
		"夜明けの紙飛行機楽団 - 雨上がりの港でもう一度きみの名前を呼んだなら", "فرقة نجوم الميناء الكبرى - أغنية المساء الطويلة على شاطئ البحر البعيد",
		"Commercial break", "The Extraordinarily Long-Winded Philharmonic Quayside Orchestra feat. Wren - A Title That Goes On Well Beyond Any Reasonable Width (Live at the Harbour)",
	}
	id := tp.add(newAudible(t, titles[3]).URL+"/live", "إذاعة الميناء Quayside ラジオ with a name that is far too long for any row")
	rows := "station_id,observed_at,raw_title\n"
	for i := range 12 {
		rows += fmt.Sprintf("%s,%d,%s\n", id, time.Now().Add(-time.Duration(5+i*4+i/8*90)*time.Minute).Unix(), titles[i%4])
	}
	file := filepath.Join(t.TempDir(), "plays.csv")
	must(t, os.WriteFile(file, []byte(rows), 0o600))
	tp.run("history", "import", file)
	tp.onAir("reasonable", id, titles[3], "icy|icecast")
	return id
}

// With TUNEPING_TEST_SHOTS naming a directory, it also saves a picture of each page there.
func TestEveryPageIsAccessibleAndFitsAPhone(t *testing.T) {
	t.Parallel()
	b := newTab(t)
	axe, err := os.ReadFile(os.Getenv("TUNEPING_TEST_AXE"))
	if err != nil {
		lacking(t, "axe-core, whose axe.min.js TUNEPING_TEST_AXE names")
	}
	tp, _ := startDemo(t)
	station := awkward(t, tp)
	_, chart := tp.get("/v1/charts/tracks")
	hit := decode[struct {
		Data []struct {
			Track struct {
				ID       string
				ArtistID string `json:"artist_id"`
			}
		}
	}](t, chart).Data[0].Track
	odd := tp.rows("/v1/stations/" + station + "/history")

	check := func(name, path string) {
		b.open(tp.url + path)
		if name == "player" {
			b.click(".listen")
			b.click(".wish")
			b.sees("#toasts", "wishlist")
		}
		evaluate[bool](b, string(axe)+"; true")
		for _, look := range []struct {
			width int64
			theme string
		}{{360, "light"}, {1200, "dark"}, {360, "dark"}, {1200, "light"}} {
			b.looks(look.width, look.theme)
			if dir := os.Getenv("TUNEPING_TEST_SHOTS"); dir != "" {
				shot, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
				must(t, err)
				must(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d-%s.png", name, look.width, look.theme)), shot, 0o600))
			}
			if (look.width == 360) != (look.theme == "light") {
				continue // each width and each theme is judged once
			}
			findings := evaluate[[]string](b, `axe.run({preload: false, resultTypes: ["violations"]}).then((r) => r.violations.map((v) =>
				[v.impact, v.id, v.nodes[0].html, v.nodes[0].failureSummary].join(" ")))`)
			if width := evaluate[int64](b, "document.documentElement.scrollWidth"); len(findings) > 0 || width > look.width {
				t.Errorf("%s at %v is %d wide, with the findings %q", path, look, width, findings)
			}
		}
	}
	check("wishlist-new", "/wishlist")
	check("player", "/?q=reasonable")
	b.open(tp.url + "/wishlist")
	evaluate[bool](b, `document.querySelector("[name=lines]").value = "Wren - Kiln\n夜明けの紙飛行機楽団\nفرقة نجوم الميناء الكبرى", document.querySelector("[name=lines]").form.requestSubmit(), true`)
	b.sees("#notice", "3 wishes added")
	for name, path := range map[string]string{
		"home": "/", "search": "/?q=the", "search-arabic": "/?q=الميناء", "search-nothing": "/?q=zzyzxq", "stations": "/stations",
		"station": "/stations/" + station + "?time=" + time.Now().UTC().Add(-9*time.Minute).Format("15:04") + "&tz=UTC",
		"track":   "/tracks/" + hit.ID, "track-long": "/tracks/" + odd[0].Track.ID, "track-arabic": "/tracks/" + odd[2].Track.ID,
		"artist": "/artists/" + hit.ArtistID, "charts": "/charts", "wishlist": "/wishlist?q=love", "best": "/wishlist/stations",
		"status": "/status", "docs": "/docs", "bot": "/bot?lang=ja", "privacy": "/privacy", "imprint": "/imprint",
	} {
		check(name, path)
	}
	if errors := b.takeErrors(); errors != nil {
		t.Errorf("the console has %q", errors)
	}
	check("missing", "/nowhere")
	b.open("about:blank")
	b.takeErrors() // the 404 itself
}
