package poller_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
	"github.com/tuneping/tuneping/store"
)

// platform puts a platform's streams and API under their real names, which only the simulated resolver knows.
func (r *rig) platform(p radiosim.Platform, mount radiosim.Mount) (streams, api host, st *store.Station) {
	ca := r.trust()
	streams = r.host(radiosim.Web, p.StreamHost())
	api = host{radiosim.NewPlatformAPI(p, streams.Server), p.APIHost(), "44.9.9.9", 443}
	r.net.SetHost(api.name, api.ip)
	r.net.ServeTLS(api.ip+":443", api.Server, ca)
	streams.SetMount(p.StreamPath("other2"), live("/other"))
	streams.SetMount(p.StreamPath("ferry1"), mount)
	return streams, api, r.add(streams.url(p.StreamPath("ferry1")))
}

func TestEachPlatformIsReadThroughItsAPI(t *testing.T) {
	t.Parallel()
	for p, method := range map[radiosim.Platform]string{
		radiosim.Zeno: "zeno", radiosim.Triton: "triton", radiosim.LautFM: "laut.fm", radiosim.RadioCo: "radio.co",
		radiosim.Radiojar: "radiojar", radiosim.Live365: "live365", radiosim.SomaFM: "somafm",
	} {
		t.Run(method, func(t *testing.T) {
			simulate(t, func(r *rig) {
				streams, api, st := r.platform(p, live("/a"))
				r.wait(3 * time.Minute)
				r.expect("requests for the stream", r.steady(streams), "")
				r.expectMethod(st, method)
				r.expectHistory(st, "/a")
				r.expect("the first request", api.Requests()[0].Target, robotsPath)
				r.expectEvery("requests to the API", times(api.Requests()[1:]), 20*time.Second, 30)
			})
		})
	}
}

func TestAPlatformIsNotTrustedUntilTheStreamConfirmsIt(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*radiosim.Mount){
		"it differs":            func(m *radiosim.Mount) { m.PageTitle = "Someone - Else" },
		"an advert hides proof": func(m *radiosim.Mount) { m.PreRoll = true },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				mount := live("/a")
				change(&mount)
				_, api, st := r.platform(radiosim.LautFM, mount)
				r.wait(day)
				r.expectCount("requests to the API", api.Count(), 2, 4)
				if play := r.onAir(st); play.Method == "laut.fm" || play.Text == mount.PageTitle && play.Text != "" {
					t.Errorf("it has %+v", play)
				}
			})
		})
	}
}

func TestAnySurpriseOnAPlatformFallsBackToTheStream(t *testing.T) {
	t.Parallel()
	noIndex := radiosim.Text("application/json", `{"artist":{"name":"A"},"title":"B"}`)
	noIndex.Header.Set("X-Robots-Tag", "noindex")
	for name, answer := range map[string]radiosim.Response{
		"a new shape": radiosim.Text("application/json", `{"song":{"name":"A"}}`),
		"no title":    radiosim.Text("application/json", `{"artist":null,"title":""}`),
		"an error":    {Status: http.StatusInternalServerError},
		"a refusal":   {Status: http.StatusForbidden},
		"a long wait": radiosim.RetryAfter(http.StatusTooManyRequests, "86400"),
		"silence":     {Stall: true},
		"noindex":     noIndex,
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				mount := live("/a")
				mount.Lag = 50 * time.Second
				_, api, st := r.platform(radiosim.LautFM, mount)
				// The API has just told of a song that the stream has not reached.
				r.wait(12*time.Minute + 23*time.Second)
				r.expectMethod(st, "laut.fm")
				api.Override(radiosim.AllPaths, answer)
				r.wait(2 * time.Minute)
				r.expectMethod(st, "icy")
				r.wait(8 * time.Minute)
				r.expectHistory(st, "/a")
				r.expectNoExclusions()
			})
		})
	}
}
