package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// killed is a server that is killed again and again, and what it has promised so far.
type killed struct {
	*tuneping
	radio   string
	scratch string
	shown   map[string][]row // by station
	mu      sync.Mutex
	out     []string // stations whose opt-out was acknowledged
	wishes  []string
}

// TUNEPING_TEST_KILLS sets the number of rounds.
func TestAKillLosesNothingThatWasShownOrAcknowledged(t *testing.T) {
	t.Parallel()
	rounds, err := strconv.Atoi(cmp.Or(os.Getenv("TUNEPING_TEST_KILLS"), "3"))
	must(t, err)
	radio := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, live := strings.CutPrefix(r.URL.Path, "/live-")
		if !live {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "audio/mpeg")
		w.Header().Set("Icy-Metaint", "16")
		fmt.Fprint(w, strings.Repeat("\xff", 16), "\x04StreamTitle='Wren Hollow - Song ", name, "';", strings.Repeat("\x00", 200))
	}))
	defer radio.Close()
	k := &killed{tuneping: newTuneping(t), radio: radio.URL, scratch: t.TempDir(), shown: map[string][]row{}}
	k.run("wishlist", "create", "Mine")
	k.serve()
	interrupted, round := 0, 0
	for ; round < rounds || interrupted == 0 && round < rounds+20; round++ { // a kill may fall between two commands
		interrupted += k.round(round, rand.New(rand.NewPCG(1, uint64(round))))
		k.serve()
		k.verify(round)
	}
	t.Logf("%d kills cut %d commands short; %d opt-outs and %d wishes were acknowledged", round, interrupted, len(k.out), len(k.wishes))
	if interrupted == 0 {
		t.Error("no kill came during a command")
	}
}

// round returns how many commands the kill cut short.
func (k *killed) round(round int, rng *rand.Rand) (interrupted int) {
	kept, leaving := k.add(fmt.Sprintf("%s/live-%d", k.radio, round), "Kept"), k.add(fmt.Sprintf("%s/live-x%d", k.radio, round), "Leaving")
	var plays strings.Builder
	plays.WriteString("station_id,observed_at,raw_title\n")
	for i := range 300 {
		at := time.Now().Add(-time.Hour - time.Duration(i)*20*time.Minute).UTC().Format(time.RFC3339)
		fmt.Fprintf(&plays, "%s,%s,Mira Voss - Tide %d\n", []string{kept, leaving}[i%2], at, rng.IntN(1000))
	}
	file := filepath.Join(k.scratch, "plays.csv")
	must(k.t, os.WriteFile(file, []byte(plays.String()), 0o600))
	eventually(k.t, "a play is shown", func() bool { return len(k.history(kept)) > 0 })

	var work sync.WaitGroup
	dead := make(chan struct{})
	repeat := func(acknowledged func(), args ...string) {
		delay := time.Duration(rng.IntN(150)) * time.Millisecond
		work.Go(func() {
			for time.Sleep(delay); ; {
				select {
				case <-dead:
					return
				default:
				}
				err := k.command(args...).Run()
				k.mu.Lock()
				if err == nil {
					acknowledged()
					acknowledged = func() {}
				} else {
					interrupted++
				}
				k.mu.Unlock()
			}
		})
	}
	wish := fmt.Sprintf("Oska Tern - Wish %d of mine", round)
	repeat(func() {}, "history", "import", file)
	repeat(func() {}, "backup", filepath.Join(k.scratch, "backup"))
	repeat(func() { k.out = append(k.out, leaving) }, "optout", "add", leaving, "--purge")
	repeat(func() { k.wishes = append(k.wishes, wish) }, "wishlist", "add", "Mine", wish)
	time.Sleep(time.Duration(50+rng.IntN(500)) * time.Millisecond)
	k.shown[kept] = k.history(kept)
	close(dead)
	k.signal(syscall.SIGKILL)
	work.Wait()
	return interrupted
}

func (k *killed) history(station string) []row {
	return k.rows("/v1/stations/" + station + "/history?limit=200")
}

func (k *killed) verify(round int) {
	k.t.Helper()
	if out, err := k.command("check").CombinedOutput(); err != nil {
		k.t.Fatalf("round %d: %s", round, out)
	}
	for station, shown := range k.shown {
		times := map[row]int{}
		for _, r := range k.history(station) {
			times[row{RawTitle: r.RawTitle, ObservedAt: r.ObservedAt}]++
		}
		for _, r := range shown {
			if n := times[row{RawTitle: r.RawTitle, ObservedAt: r.ObservedAt}]; n != 1 {
				k.t.Fatalf("round %d: %+v is there %d times", round, r, n)
			}
		}
	}
	exclusions, wishes := k.run("optout", "list", "--json"), k.run("wishlist", "list", "Mine")
	for _, station := range k.out {
		if status, _ := k.get("/v1/stations/" + station); status != http.StatusNotFound || strings.Count(exclusions, `"target": "`+station) != 1 {
			k.t.Fatalf("round %d: %s answers %d, and the exclusions are %s", round, station, status, exclusions)
		}
	}
	for _, wish := range k.wishes {
		if strings.Count(wishes, wish) != 1 {
			k.t.Fatalf("round %d: %q is not once in %s", round, wish, wishes)
		}
	}
	if backup := filepath.Join(k.scratch, "backup"); fileExists(backup) {
		restored := filepath.Join(k.scratch, "restored")
		k.run("restore", backup, "--data", restored)
		k.run("check", "--data", restored)
		must(k.t, os.RemoveAll(restored))
	}
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
