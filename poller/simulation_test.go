package poller_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/store"
)

// scene is one simulated week and a day: what the servers did, and when.
type scene struct {
	*rig
	random   *rand.Rand
	hosts    []host
	stations []*actor

	mu        sync.Mutex
	silences  []silence
	troubles  map[string][]span // by host name
	troubleAt map[string]bool   // addresses that are in trouble now
}

// actor is a station, whose URL may lead from one host to another.
type actor struct {
	*store.Station
	front, back host
	mount       string
	playlist    bool
}

type span struct{ from, to time.Time }

// silence is a time in which a host asked to hear nothing from us.
type silence struct {
	span
	host host
	why  string
}

// Run it with more seeds through TUNEPING_TEST_SEEDS.
func TestEightDaysOfChance(t *testing.T) {
	t.Parallel()
	seeds, _ := strconv.ParseUint(os.Getenv("TUNEPING_TEST_SEEDS"), 10, 64)
	for seed := range max(seeds, 1) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			simulate(t, func(r *rig) {
				s := &scene{rig: r, random: rand.New(rand.NewPCG(seed, 8)), troubles: map[string][]span{}, troubleAt: map[string]bool{}}
				s.build()
				start := time.Now()
				s.play(start.Add(8 * day))
				s.checkSilences()
				s.checkNobodyStarved(start)
			})
		})
	}
}

func (s *scene) build() {
	for i := range 12 {
		h := s.hostAt(radiosim.Kind(i%3), fmt.Sprintf("radio%d.example", i), fmt.Sprint("44.0.0.", 1+i%4), 8000+i)
		latency := time.Duration(s.random.IntN(3000)) * time.Millisecond
		h.Configure(func(c *radiosim.Config) { c.Latency = latency })
		s.hosts = append(s.hosts, h)
	}
	s.net.SetRetention(false)
	for i := range 20 {
		a := &actor{back: s.hosts[i%len(s.hosts)], mount: fmt.Sprint("/live", i)}
		// Most titles stand for hours, which keeps the simulation quick.
		a.back.SetMount(a.mount, radiosim.Mount{MetaInt: 16, Hidden: i%5 == 0, TitleAt: rotation(a.mount, time.Duration(20+i*i*3)*time.Minute)})
		path := a.mount
		if a.front = a.back; i%3 == 1 {
			a.front, path = s.hosts[2+3*s.random.IntN(4)], fmt.Sprint("/go", i)
			a.playlist = i%2 == 1
			a.front.Override(path, []radiosim.Response{radiosim.Redirect(a.back.url(a.mount)), radiosim.PLS(a.back.url(a.mount))}[i%2])
		}
		a.Station = s.add(a.front.url(path))
		s.stations = append(s.stations, a)
	}
}

func (s *scene) upTo(d time.Duration) time.Duration { return time.Duration(s.random.Int64N(int64(d))) }

func (s *scene) play(end time.Time) {
	optOuts := []func(host){s.askByMail, s.askByHeader, s.askByRefusal, s.askByRobots}
	for events := 1; time.Until(end) > 0; events++ {
		s.wait(min(s.upTo(2*time.Hour), time.Until(end)))
		h := s.hosts[s.random.IntN(len(s.hosts))]
		switch chance := s.random.IntN(10); {
		case events%35 == 0 && len(optOuts) > 0:
			optOuts[0](h)
			optOuts = optOuts[1:]
		case chance == 0:
			s.restart()
		case chance == 1:
			s.crash()
			s.excuseAll(10 * time.Minute) // after a crash, every station waits one or two intervals
		case chance < 4:
			s.askToWait(h, s.upTo(3*time.Hour).Truncate(time.Second)+time.Second)
		case chance < 5:
			s.breakFor(h, func(on bool) { h.Configure(func(c *radiosim.Config) { c.Stall = on }) })
		case chance < 6:
			s.breakFor(h, func(on bool) { h.Configure(func(c *radiosim.Config) { c.Full = on }) })
		case chance < 7:
			s.breakFor(h, func(on bool) { s.net.BlackHole(h.ip, on) })
		}
	}
}

func (s *scene) excuseAll(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, h := range s.hosts {
		s.troubles[h.name] = append(s.troubles[h.name], span{time.Now(), time.Now().Add(d)})
	}
}

// breakFor counts as trouble for the whole address, which may be paused, and for the back-off that follows.
func (s *scene) breakFor(h host, set func(on bool)) {
	d := s.upTo(time.Hour)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.troubleAt[h.ip] {
		return
	}
	s.troubleAt[h.ip] = true
	for _, neighbour := range s.hosts {
		if neighbour.ip == h.ip {
			s.troubles[neighbour.name] = append(s.troubles[neighbour.name], span{time.Now(), time.Now().Add(3*d + 70*time.Minute)})
		}
	}
	set(true)
	time.AfterFunc(d, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.troubleAt[h.ip] = false
		set(false)
	})
}

// hush starts a silence just after the answer that asks for it. A request under way by then cannot know.
func (s *scene) hush(h host, why string, d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.silences = append(s.silences, silence{span{time.Now().Add(time.Millisecond), time.Now().Add(d)}, h, why})
	s.troubles[h.name] = append(s.troubles[h.name], span{time.Now(), time.Now().Add(d + 10*time.Minute)})
}

func (s *scene) askToWait(h host, d time.Duration) {
	var once sync.Once
	h.OverrideFunc(radiosim.AllPaths, func(radiosim.Request) (_ radiosim.Response, asked bool) {
		once.Do(func() { asked = !h.Config().Stall && !h.Config().Full })
		if asked {
			s.hush(h, "Retry-After", d)
		}
		return radiosim.RetryAfter(http.StatusTooManyRequests, fmt.Sprint(int(d.Seconds()))), asked
	})
}

const forever = 100 * day

func (s *scene) askByMail(h host) {
	s.optOut(h.name)
	s.hush(h, "the admin's opt-out", forever)
}

// askByServer gives the bot the promised time to notice: a stream behind a status page is opened every 12 hours.
func (s *scene) askByServer(h host, why string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.silences = append(s.silences, silence{span{time.Now().Add(day), time.Now().Add(forever)}, h, why})
	s.troubles[h.name] = append(s.troubles[h.name], span{time.Now(), time.Now().Add(forever)})
}

func (s *scene) askByHeader(h host) {
	h.SetHeader(radiosim.AllPaths, "X-Robots-Tag", "noindex")
	s.askByServer(h, "X-Robots-Tag")
}

func (s *scene) askByRobots(h host) {
	h.SetRobots(keepOut)
	s.askByServer(h, "robots.txt")
}

func (s *scene) askByRefusal(h host) {
	var once sync.Once
	refuse := func(radiosim.Request) (radiosim.Response, bool) {
		if c := h.Config(); !c.Stall && !c.Full {
			once.Do(func() { s.hush(h, "403", forever) })
		}
		return radiosim.Response{Status: http.StatusForbidden}, true
	}
	for _, a := range s.stations {
		switch {
		case a.back.name != h.name:
		case a.playlist:
			// The entry may have expired, so the bot asks the playlist and then once more.
			h.Override(a.mount, radiosim.Response{Status: http.StatusForbidden})
		default:
			h.OverrideFunc(a.mount, refuse)
		}
	}
	s.askByServer(h, "403")
}

func (s *scene) checkSilences() {
	s.mu.Lock()
	defer s.mu.Unlock()
	waits := 0
	for _, quiet := range s.silences {
		if quiet.why == "Retry-After" {
			waits++
		}
		for _, req := range quiet.host.Where(func(req radiosim.Request) bool { return req.Time.After(quiet.from) && req.Time.Before(quiet.to) }) {
			s.t.Errorf("%s got %q at %v, inside its %s of %v", quiet.host.name, req.Target, req.Time, quiet.why, quiet.from)
			break
		}
	}
	s.expectCount("answers with Retry-After", waits, 10, 1000)
	for addr, peak := range s.net.Peaks() {
		s.expectCount("the most connections to "+addr.String(), peak, 2, 2)
	}
}

// checkNobodyStarved wants a read of each station's title in every quarter of an hour that its hosts were well.
func (s *scene) checkNobodyStarved(start time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	healthy := 0
	for _, a := range s.stations {
		troubles := slices.Concat(s.troubles[a.front.name], s.troubles[a.back.name])
		if !slices.ContainsFunc(troubles, func(t span) bool { return t.to.After(time.Now().Add(day)) }) {
			if healthy++; !s.store.Shown(a.Num) {
				s.t.Errorf("%s is out for no reason: %+v", a.URL, s.store.ExclusionOf(a.Num))
			}
		}
		listed := a.mount != "/live0" && a.mount != "/live15"
		reads := times(a.back.Where(func(req radiosim.Request) bool {
			return req.Status == http.StatusOK && (req.Target == a.mount || listed && (req.Target == statusPath || req.Target == statusPath+"?mount="+a.mount))
		}))
		reads = slices.Concat([]time.Time{start}, reads, []time.Time{time.Now()})
		for i := 1; i < len(reads); i++ {
			if well := timeOutside(span{reads[i-1], reads[i]}, troubles); well > 15*time.Minute {
				s.t.Errorf("%s went unread from %v to %v, of which its hosts were well for %v", a.URL, reads[i-1], reads[i], well)
				break
			}
		}
	}
	s.expectCount("stations that never opted out", healthy, 3, 19)
}

// timeOutside is the part of a long gap that no trouble explains.
func timeOutside(gap span, troubles []span) (well time.Duration) {
	if gap.to.Sub(gap.from) < 15*time.Minute {
		return 0
	}
	for at := gap.from; at.Before(gap.to); at = at.Add(time.Minute) {
		if !slices.ContainsFunc(troubles, func(t span) bool { return !at.Before(t.from) && at.Before(t.to) }) {
			well += time.Minute
		}
	}
	return well
}
