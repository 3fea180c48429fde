package cli_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tuneping/tuneping/internal/cli"
	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/poller/title"
	"github.com/tuneping/tuneping/search/notify"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/connlog"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tuneping": func() {
		ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt)
		os.Exit(cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("TUNEPING_DATA", filepath.Join(env.WorkDir, "data"))
			testdata, err := filepath.Abs("../../testdata")
			env.Setenv("TESTDATA", testdata)
			env.Setenv("TUNEPING_CONFIG", os.DevNull)
			env.Setenv("TUNEPING_ALLOW_NET", "127.0.0.0/8")
			env.Setenv("TUNEPING_DIRECTORY", "off")
			env.Setenv("TUNEPING_MUSICBRAINZ", "off")
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "until": until, "seed": seed, "radio": radio,
		},
	})
}

// exits STATUS ARGS... runs tuneping, which must end with that status and one line on stderr.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec("tuneping", args[1:]...)
	if stderr := ts.ReadFile("stderr"); fmt.Sprint(err) != "exit status "+args[0] || strings.Count(stderr, "\n") != 1 {
		ts.Fatalf("ended with %v and %q", err, stderr)
	}
}

// until TEXT ARGS... runs tuneping until it prints the text.
func until(ts *testscript.TestScript, _ bool, args []string) {
	for range 300 {
		if ts.Exec("tuneping", args[1:]...) == nil && strings.Contains(ts.ReadFile("stdout"), args[0]) {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	ts.Fatalf("it never printed %q", args[0])
}

// radio TITLE starts a station on loopback, whose stream is $RADIO.
func radio(ts *testscript.TestScript, _ bool, args []string) {
	block := fmt.Sprintf("%-64s", "StreamTitle='"+args[0]+"';")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/live" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "audio/mpeg")
		w.Header().Set("Icy-Metaint", "16")
		fmt.Fprint(w, strings.Repeat("\xff", 16), "\x04", strings.TrimRight(block, " "), strings.Repeat("\x00", 200))
	}))
	ts.Defer(server.Close)
	ts.Setenv("RADIO", server.URL+"/live")
}

// seed writes what only a running server would: play ID TITLE, health ID STATE REASON, refusal ID,
// request HOST CONTACT MESSAGE or connection HOST AGO.
func seed(ts *testscript.TestScript, _ bool, args []string) {
	s, err := store.Open(ts.Getenv("TUNEPING_DATA"), store.Options{Throwaway: true})
	ts.Check(err)
	defer func() { ts.Check(s.Close()) }()
	list := optout.New(s, notify.NewAdmin(s, slog.New(slog.DiscardHandler), "", nil), nil)
	st, _ := s.Station(args[1])
	switch args[0] {
	case "play":
		s.Record(store.Reading{Station: st.Num, At: time.Now(), Title: title.Parse(args[2], false, title.Station{}), Method: "icy", Interval: time.Minute})
	case "health":
		s.StreamHealth().Put(st.URL.String(), store.Health{State: store.State(args[2]), Reason: args[3], Method: "icy"})
	case "refusal":
		err = list.Refuse(optout.Refusal{Cause: store.CauseRefusal, Evidence: "403 Forbidden", URL: st.URL, Stations: []*store.Station{st}})
	case "request":
		_, err = list.Request(args[1], args[2], strings.ReplaceAll(args[3], "ESC", "\x1b"))
	case "connection":
		ago, err := time.ParseDuration(args[2])
		ts.Check(err)
		log, err := connlog.Open(filepath.Join(s.Dir(), "connections"))
		ts.Check(err)
		log.Add(connlog.Entry{
			At: time.Now().Add(-ago), Addr: netip.MustParseAddrPort("192.0.2.7:8000"), Host: args[1], Endpoint: "/live", Status: 200, Bytes: 16000,
		})
		ts.Check(log.Close())
	}
	ts.Check(err)
}
