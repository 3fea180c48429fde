package poller_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/poller"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/connlog"
	"github.com/tuneping/tuneping/store/streamurl"
)

const (
	agent      = "TunepingBot/test (+mailto:admin@example.org)"
	statusPath = "/status-json.xsl"
	robotsPath = "/robots.txt"
	day        = 24 * time.Hour
)

// rig is the real poller, gate and store on a simulated network, under a fake clock.
// The tests judge by what the network and its servers saw.
type rig struct {
	t      *testing.T
	net    *radiosim.Network
	wire   wire.Config
	dir    string
	seed   uint64
	budget int64
	hosts  int

	store       *store.Store
	optOuts     *optout.List
	connections *connlog.Log
	poller      *poller.Poller
	halt        func()

	mu     sync.Mutex
	alerts []string
}

func simulate(t *testing.T, test func(r *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, net: radiosim.NewNetwork(), dir: t.TempDir(), seed: 1}
		allow, err := wire.ParseAllowList("public")
		r.check(err)
		r.wire = wire.Config{UserAgent: agent, Allow: allow, Dialer: r.net, Resolver: r.net}
		defer r.net.Close()
		r.start()
		defer r.stop()
		test(r)
		for addr, peak := range r.net.Peaks() {
			if peak > 2 {
				t.Errorf("%s had %d connections at once", addr, peak)
			}
		}
	})
}

// trust makes a certificate authority that the bot believes.
func (r *rig) trust() *radiosim.CA {
	ca, err := radiosim.NewCA()
	r.check(err)
	r.wire.RootCAs = ca.Pool()
	r.restart()
	return ca
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) Alert(kind, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.alerts = append(r.alerts, kind+": "+text)
}

func (r *rig) alerted(text string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(r.alerts), func(a string) bool { return !strings.Contains(a, text) }))
}

func (r *rig) start() {
	var err error
	r.store, err = store.Open(r.dir, store.Options{Throwaway: true})
	r.check(err)
	r.connections, err = connlog.Open(filepath.Join(r.dir, "connections"))
	r.check(err)
	r.optOuts = optout.New(r.store, r, func() { r.poller.Settle() })
	r.seed++
	r.poller, err = poller.New(poller.Config{Store: r.store, OptOuts: r.optOuts, Alerts: r, Connections: r.connections, Wire: r.wire, Seed: r.seed, Budget: r.budget})
	r.check(err)

	ctx, cancel := context.WithCancel(context.Background())
	log := slog.New(slog.DiscardHandler)
	var wg sync.WaitGroup
	errs := make([]error, 3)
	wg.Go(func() { errs[0] = r.poller.Run(ctx) })
	wg.Go(func() { errs[1] = r.store.Run(ctx, log) })
	wg.Go(func() { errs[2] = r.optOuts.Run(ctx) })
	r.halt = func() {
		cancel()
		wg.Wait()
		r.check(errors.Join(errors.Join(errs...), r.connections.Close(), r.store.Close()))
	}
}

func (r *rig) stop() {
	if r.halt != nil {
		r.halt()
		r.halt = nil
	}
}

func (r *rig) restart() {
	r.stop()
	r.start()
}

// crash restarts from a copy of the files as they are now, with nothing saved on the way out.
func (r *rig) crash() {
	synctest.Wait()
	image := r.t.TempDir()
	r.check(filepath.WalkDir(r.dir, func(path string, entry fs.DirEntry, err error) error {
		target := filepath.Join(image, strings.TrimPrefix(path, r.dir))
		if err != nil || entry.IsDir() {
			return errors.Join(err, os.MkdirAll(target, 0o700))
		}
		content, err := os.ReadFile(path)
		return errors.Join(err, os.WriteFile(target, content, 0o600))
	}))
	r.stop()
	r.check(os.RemoveAll(r.dir))
	r.dir = image
	r.start()
}

func (r *rig) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (r *rig) waitUntil(t time.Time) { r.wait(time.Until(t)) }

// host is a simulated server with a name and an address of its own. Nothing real is dialled.
type host struct {
	*radiosim.Server
	name, ip string
	port     int
}

func (r *rig) host(kind radiosim.Kind, name string) host {
	r.hosts++
	return r.hostAt(kind, name, fmt.Sprintf("44.0.%d.%d", r.hosts/200, 1+r.hosts%200), 80)
}

func (r *rig) hostAt(kind radiosim.Kind, name, ip string, port int) host {
	h := host{radiosim.NewServer(kind), name, ip, port}
	r.net.SetHost(name, ip)
	r.net.Serve(fmt.Sprint(ip, ":", port), h.Server)
	return h
}

func (h host) url(path string) string { return fmt.Sprintf("http://%s:%d%s", h.name, h.port, path) }

// rotation changes title every few minutes, and names its mount so that a mix-up shows.
func rotation(mount string, every time.Duration) func(time.Time) string {
	return func(t time.Time) string {
		return fmt.Sprintf("Band %s - Song %d", mount, t.Unix()/int64(every.Seconds()))
	}
}

func live(path string) radiosim.Mount {
	return radiosim.Mount{MetaInt: 64, TitleAt: rotation(path, 4*time.Minute)}
}

// station puts a live mount on the host and adds it.
func (r *rig) station(h host, path string) *store.Station {
	h.SetMount(path, live(path))
	return r.add(h.url(path))
}

func (r *rig) parse(raw string) streamurl.URL {
	r.t.Helper()
	u, err := streamurl.Parse(raw)
	r.check(err)
	return u
}

func (r *rig) add(url string) *store.Station {
	r.t.Helper()
	return r.put(store.Details{Name: "Station", URL: r.parse(url)}).Station
}

func (r *rig) put(d store.Details) store.Put {
	r.t.Helper()
	results, err := r.store.PutStations([]store.Details{d})
	r.check(err)
	return results[0]
}

func (r *rig) optOut(target string) {
	r.t.Helper()
	_, err := r.optOuts.Add([]string{target}, optout.Options{})
	r.check(err)
}

func (r *rig) onAir(st *store.Station) store.Play {
	r.t.Helper()
	plays, err := r.store.NowPlaying(st.Num)
	if r.check(err); len(plays) == 0 {
		return store.Play{}
	}
	return plays[0]
}

// titles is the station's history, oldest first.
func (r *rig) titles(st *store.Station) (titles []string) {
	r.t.Helper()
	page, err := r.store.StationPlays(st.Num, store.Window{Limit: 100_000})
	r.check(err)
	for _, play := range slices.Backward(page.Plays) {
		titles = append(titles, play.Text)
	}
	return titles
}

func (r *rig) health(st *store.Station) store.Health {
	r.t.Helper()
	health, _, err := r.store.StreamHealth().Get(st.URL.String())
	r.check(err)
	return health
}

func (r *rig) expectMethod(st *store.Station, want string) {
	r.t.Helper()
	if play := r.onAir(st); play.Method != want || play.Stale(time.Now()) {
		r.t.Errorf("%s is read by %q, last at %v; want %q and fresh. Health: %+v", st.URL, play.Method, play.Last, want, r.health(st))
	}
}

// expectOut checks that the stations are out, with cause, time and evidence on record.
func (r *rig) expectOut(cause store.Cause, stations ...*store.Station) {
	r.t.Helper()
	for _, st := range stations {
		if e := r.store.ExclusionOf(st.Num); r.store.Shown(st.Num) || e == nil || e.Cause != cause || e.At.IsZero() || e.Evidence == "" {
			r.t.Fatalf("%s: shown %v, exclusion %+v; want it out for %s", st.URL, r.store.Shown(st.Num), e, cause)
		}
	}
}

func (r *rig) expectNoExclusions() {
	r.t.Helper()
	for _, e := range r.store.Exclusions() {
		r.t.Errorf("unexpected exclusion %+v", e)
	}
}

// expectSilence lets time pass, over a crash, and checks that the hosts were not even dialled.
func (r *rig) expectSilence(d time.Duration, hosts ...host) {
	r.t.Helper()
	before := len(r.net.Dials())
	r.wait(d / 2)
	r.crash()
	r.wait(d / 2)
	for _, dial := range r.net.Dials()[before:] {
		if slices.ContainsFunc(hosts, func(h host) bool { return dial.Address.String() == fmt.Sprint(h.ip, ":", h.port) }) {
			r.t.Fatalf("%s was dialled at %v", dial.Address, dial.Time)
		}
	}
}

func times(requests []radiosim.Request) (at []time.Time) {
	for _, req := range requests {
		at = append(at, req.Time)
	}
	return at
}

func (r *rig) dialsTo(h host) (at []time.Time) {
	for _, dial := range r.net.Dials() {
		if dial.Address.Addr().String() == h.ip {
			at = append(at, dial.Time)
		}
	}
	return at
}

func since(at []time.Time, start time.Time) []time.Time {
	return slices.DeleteFunc(slices.Clone(at), func(t time.Time) bool { return t.Before(start) })
}

func gaps(at []time.Time) (between []time.Duration) {
	for i := 1; i < len(at); i++ {
		between = append(between, at[i].Sub(at[i-1]))
	}
	return between
}

func near(got, want time.Duration) bool { return got >= want*9/10 && got <= want*11/10+time.Second/5 }

// expectEvery checks that there are at least n gaps, each the interval give or take a tenth.
func (r *rig) expectEvery(what string, at []time.Time, interval time.Duration, n int) {
	r.t.Helper()
	between := gaps(at)
	if len(between) < n || slices.ContainsFunc(between, func(gap time.Duration) bool { return !near(gap, interval) }) {
		r.t.Errorf("%s: gaps %v, want %d or more of about %v", what, between, n, interval)
	}
}

func targets(requests []radiosim.Request) string {
	var list []string
	for _, req := range requests {
		list = append(list, req.Target)
	}
	return strings.Join(list, " ")
}

func (r *rig) expect(what string, got, want string) {
	r.t.Helper()
	if got != want {
		r.t.Errorf("%s = %q, want %q", what, got, want)
	}
}

func (r *rig) expectCount(what string, got, least, most int) {
	r.t.Helper()
	if got < least || got > most {
		r.t.Errorf("%s = %d, want %d to %d", what, got, least, most)
	}
}
