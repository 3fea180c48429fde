package directory

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
)

type entry struct {
	ID      string `json:"stationuuid"`
	Name    string `json:"name"`
	URL     string `json:"url"`
	Country string `json:"countrycode"`
	Tags    string `json:"tags"`
	Votes   int    `json:"votes"`
}

func id(i int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", i) }

func entries(n int) (list []entry) {
	for i := range n {
		list = append(list, entry{id(i), fmt.Sprint("S", i), fmt.Sprintf("http://s%d.example/", i), []string{"DE", "FR"}[i%2], []string{"jazz", "pop,Rock", "news"}[i%3], i})
	}
	return list
}

// rig is a Syncer on a simulated network, where three mirrors answer to radio-browser's names.
type rig struct {
	Syncer
	t       *testing.T
	net     *radiosim.Network
	mirrors []*radiosim.Server
	stop    func()

	mu      sync.Mutex
	list    []entry
	maxRows int
	alerts  []string
}

func (r *rig) Alert(_, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.alerts = append(r.alerts, text)
}

func (r *rig) LookupSRV(_ context.Context, service, proto, name string) (string, []*net.SRV, error) {
	r.expect("the SRV query", service+" "+proto+" "+name, "api tcp radio-browser.info")
	return "", []*net.SRV{{Target: "a.api.radio-browser.info."}, {Target: "b.api.radio-browser.info."}, {Target: "elsewhere.example."}}, nil
}

func (r *rig) answer(req radiosim.Request) (radiosim.Response, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	u, _ := url.Parse(req.Target)
	offset, _ := strconv.Atoi(u.Query().Get("offset"))
	limit, err := strconv.Atoi(u.Query().Get("limit"))
	if err != nil || req.UserAgent != "TunepingBot/test" {
		r.t.Errorf("asked for %s as %q", req.Target, req.UserAgent)
	}
	rows := r.list[min(offset, len(r.list)):]
	body, _ := json.Marshal(append([]entry{}, rows[:min(limit, r.maxRows, len(rows))]...))
	return radiosim.Text("application/json", string(body)), true
}

func simulate(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, net: radiosim.NewNetwork(), list: entries(40), maxRows: 1 << 30, stop: func() {}}
		defer r.net.Close()
		ca, err := radiosim.NewCA()
		r.check(err)
		for i, name := range []string{"a", "b", "all"} {
			server, ip := radiosim.NewServer(radiosim.Web), fmt.Sprint("44.0.0.", i+1)
			server.OverrideFunc(listPath, r.answer)
			r.net.SetHost(name+".api.radio-browser.info", ip)
			r.net.ServeTLS(ip+":443", server, ca)
			r.mirrors = append(r.mirrors, server)
		}
		s, err := store.Open(t.TempDir(), store.Options{Throwaway: true})
		r.check(err)
		defer func() { r.stop(); r.check(s.Close()) }()
		r.Syncer = Syncer{Store: s, Alerts: r, Log: slog.New(slog.DiscardHandler), SRV: r}
		r.Wire = wire.Config{UserAgent: "TunepingBot/test", Dialer: r.net, Resolver: r.net, RootCAs: ca.Pool()}
		r.settings("public", Default)
		test(r)
		for _, req := range r.net.Requests() {
			r.expect("the path asked of a mirror", req.Path(), listPath)
		}
	})
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) expect(what string, got, want string) {
	r.t.Helper()
	if got != want {
		r.t.Errorf("%s = %q, want %q", what, got, want)
	}
}

func (r *rig) settings(allow, source string) {
	r.stop()
	var err error
	r.Wire.Allow, err = wire.ParseAllowList(allow)
	r.check(err)
	r.Source, err = ParseSource(source)
	r.check(err)
}

func (r *rig) start() {
	r.stop()
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- r.Run(ctx) }()
	r.stop = sync.OnceFunc(func() { cancel(); r.check(<-done) })
	r.wait(30 * time.Second)
}

// wait also takes every waiting station, as the scheduler would.
func (r *rig) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
	r.check(r.Store.Take(r.Store.WaitingStations()))
}

func (r *rig) set(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *rig) names() string {
	var names []string
	for _, st := range r.Store.Stations() {
		names = append(names, st.Name)
	}
	return strings.Join(names, " ")
}

func (r *rig) expectState(what string, stations, alerts int, problem string) {
	r.t.Helper()
	state, err := r.Store.DirectoryState().Get()
	r.check(err)
	r.set(func() {
		if got := len(r.Store.Stations()); got != stations || len(r.alerts) != alerts || !strings.Contains(state.Problem, problem) || problem == "" && state.Problem != "" {
			r.t.Errorf("%s: %d stations, alerts %q, problem %q; want %d, %d, %q", what, got, r.alerts, state.Problem, stations, alerts, problem)
		}
	})
}

func TestItSyncsAtFirstStartAndDaily(t *testing.T) {
	simulate(t, func(r *rig) {
		r.maxRows = 15 // a mirror that cuts lists short without a word
		r.start()
		r.expectState("at first", 40, 0, "")
		requests := r.net.Count()
		r.set(func() { r.list = entries(42)[1:] })
		r.wait(12 * time.Hour)
		r.start()
		r.wait(12*time.Hour - 2*time.Minute)
		r.expect("requests within a day, over a restart", fmt.Sprint(r.net.Count()), fmt.Sprint(requests))
		r.wait(2 * time.Minute)
		r.expectState("a day later", 41, 0, "")
		r.expect("the first", r.names()[:3], "S1 ")
	})
}

func TestItFailsOverAndFollowsNoRedirect(t *testing.T) {
	simulate(t, func(r *rig) {
		r.mirrors[0].Override(listPath, radiosim.Redirect("/json/url/"+id(1)))
		r.mirrors[1].Override(listPath, radiosim.Text("text/html", "<html>See http://elsewhere.example/</html>"))
		r.start()
		r.expectState("from the third", 40, 0, "")
		r.expect("requests to the others", fmt.Sprint(r.mirrors[0].Count(), r.mirrors[1].Count()), "1 1")
		for _, lookup := range r.net.Lookups() {
			_, domain, _ := strings.Cut(lookup.Host, ".")
			r.expect("the domain looked up", domain, "api.radio-browser.info")
		}
	})
}

func TestABadAnswerRemovesNothing(t *testing.T) {
	whole, _ := json.Marshal(entries(39))
	for problem, answer := range map[string]radiosim.Response{
		"it answered 502":   {Status: http.StatusBadGateway},
		"its list is empty": radiosim.Text("application/json", "[]"),
		"cut off":           {Raw: "HTTP/1.0 200 OK\r\n\r\n" + string(whole[:len(whole)-1])},
		"cannot be read":    {Stall: true},
	} {
		simulate(t, func(r *rig) {
			r.start()
			for _, m := range r.mirrors {
				m.Override(listPath, answer)
			}
			r.wait(30 * time.Hour)
			r.expectState(problem, 40, 1, problem)
			r.mirrors[1].OverrideFunc(listPath, r.answer)
			r.wait(maxBackoff + 10*time.Minute)
			r.expectState("once a mirror is back", 40, 1, "")
		})
	}
}

func TestASharplySmallerAnswerRemovesNothingForAWeek(t *testing.T) {
	simulate(t, func(r *rig) {
		r.start()
		r.set(func() { r.list = entries(41)[20:] })
		r.wait(8*24*time.Hour - time.Minute)
		r.expectState("for a week", 41, 1, "only 21 stations where it had 40")
		r.wait(time.Minute)
		r.expectState("after it", 21, 1, "")
	})
}

func TestWithNoNetworkItSaysSoAndCatchesUp(t *testing.T) {
	simulate(t, func(r *rig) {
		r.net.SetState(radiosim.Unreachable)
		r.start()
		r.expectState("offline", 0, 1, "network is unreachable")
		r.net.SetState(radiosim.Up)
		r.wait(time.Minute)
		r.expectState("online", 40, 1, "")
	})
}

func TestOnlyATypedMirrorIsExemptFromAllowNet(t *testing.T) {
	simulate(t, func(r *rig) {
		r.settings("127.0.0.0/8", Default)
		r.SRV = failingSRV{t}
		r.start()
		r.expectState("the default", 0, 1, "--allow-net")
		r.expect("look-ups and dials", fmt.Sprint(len(r.net.Lookups()), len(r.net.Dials())), "0 0")
		r.settings("127.0.0.0/8", "https://gone.example, https://a.api.radio-browser.info/json/url/1")
		r.start()
		r.expectState("typed", 40, 1, "")
	})
}

type failingSRV struct{ t *testing.T }

func (f failingSRV) LookupSRV(context.Context, string, string, string) (string, []*net.SRV, error) {
	f.t.Error("DNS was asked")
	return "", nil, os.ErrNotExist
}

func TestTheAdminsWordOutlastsASync(t *testing.T) {
	simulate(t, func(r *rig) {
		r.list = entries(8)
		r.start()
		_, err := r.Store.Correct(id(0), store.Details{Name: "Corrected"}, store.FieldName, 0)
		r.check(err)
		_, err = r.Store.Exclude(store.Exclusion{Scope: store.ScopeHost, Target: "s1.example"})
		r.check(err)
		_, err = r.Store.RemoveStation(id(2))
		r.check(err)
		third, _ := r.Store.Station(id(3))
		_, err = r.Store.PutStations([]store.Details{{Name: "Mine", URL: third.URL}})
		r.check(err)
		r.set(func() {
			r.list[1].URL, r.list[3], r.list[4].Name = "http://moved.example/", entry{ID: id(9), Name: "Again", URL: "https://s1.example/x"}, "Renamed"
			r.list[5].URL = "http://mirror.example/m3u/url/" + id(5)
			r.list = append(r.list, entries(9)[8])
		})
		r.wait(24 * time.Hour)
		r.expect("stations", r.names(), "Corrected Mine Renamed S6 S7 S8")
	})
}

func TestTheChoiceNarrowsAFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "stations.json")
	content, _ := json.Marshal(entries(20))
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	simulate(t, func(r *rig) {
		r.settings("127.0.0.0/8", file)
		for _, c := range []struct {
			choice Choice
			want   string
		}{
			{Choice{Countries: []string{"germany"}, Tags: []string{"JAZZ", "rock"}}, "S0 S4 S6 S10 S12 S16 S18"},
			{Choice{Countries: []string{"de"}, MaxStations: 2}, "S16 S18"},
			{Choice{Tags: []string{"news"}, MaxStations: 3}, "S11 S14 S17"},
		} {
			r.stop()
			var err error
			r.Choice, err = c.choice.Checked()
			r.check(err)
			r.start()
			r.expect(fmt.Sprint(c.choice), r.names(), c.want)
		}
	})
}

func TestAStationThatMovesToAnExcludedHostIsOut(t *testing.T) {
	simulate(t, func(r *rig) {
		r.list = entries(3)
		r.start()
		st, _ := r.Store.Station(id(0))
		r.Store.Record(store.Reading{Station: st.Num, At: time.Now(), Title: store.Title{Raw: "A - B", Text: "A - B"}, Method: "icy", Interval: time.Minute})
		r.check(r.Store.Flush())
		_, err := r.Store.Exclude(store.Exclusion{Scope: store.ScopeDomain, Target: "out.example", Cause: store.CauseAdmin, At: time.Now()})
		r.check(err)
		r.set(func() { r.list[0].URL = "http://out.example/live" })
		r.wait(25 * time.Hour)
		r.expect("stations shown", r.names(), "S1 S2")
	})
}

func TestAMirrorsRetryAfterHolds(t *testing.T) {
	simulate(t, func(r *rig) {
		for _, m := range r.mirrors {
			m.Override(listPath, radiosim.RetryAfter(http.StatusTooManyRequests, "86400"))
		}
		r.start()
		r.wait(12 * time.Hour)
		if n := r.mirrors[0].Count(); n > 1 {
			t.Errorf("%d requests inside Retry-After", n)
		}
	})
}

func TestMaxStationsHoldsOnAShortAnswer(t *testing.T) {
	simulate(t, func(r *rig) {
		r.Choice.MaxStations = 5
		r.start()
		r.set(func() { r.list = entries(20) })
		r.wait(25 * time.Hour)
		if names := r.names(); len(strings.Fields(names)) > 5 {
			t.Errorf("read with a limit of 5: %s", names)
		}
	})
}

func TestACorrectedURLOutlastsAFileWithoutIDs(t *testing.T) {
	file := filepath.Join(t.TempDir(), "stations.m3u")
	if err := os.WriteFile(file, []byte("#EXTINF:-1,One\nhttp://old.example/\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	simulate(t, func(r *rig) {
		r.settings("127.0.0.0/8", file)
		r.start()
		st := r.Store.Stations()[0]
		_, err := r.Store.Correct(st.ID, store.Details{URL: st.URL.At("/new")}, store.FieldURL, 0)
		r.check(err)
		r.start()
		r.expect("stations", r.names()+" "+r.Store.Stations()[0].URL.Target, "One /new")
	})
}
