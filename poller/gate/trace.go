package gate

import (
	"fmt"
	"time"

	"github.com/tuneping/tuneping/poller/trace"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

func (t *trip) traceRequest(hop store.Hop, ex wire.Exchange, server string, err error) {
	if t.Trace == nil {
		return
	}
	text := fmt.Sprintf("%s answered %d, %d bytes", hop.Addr, ex.Status, ex.Bytes)
	switch {
	case ex.Status == 0:
		text = fmt.Sprintf("%s gave no answer: %s", hop.Addr, Explain(err))
	case server != "":
		text += ", from " + server
	}
	t.Trace(trace.Step{Kind: "request", URL: hop.URL.String(), Text: text})
}

func (t *trip) traceRobots(u streamurl.URL, record *originRecord, allowed bool, rule string) {
	if t.Trace == nil {
		return
	}
	verdict, text := "disallowed", "disallowed by "+rule
	if allowed {
		verdict, text = "allowed", "allowed"
	}
	if age := time.Since(record.Fetched); age > time.Minute {
		text += fmt.Sprintf(", as the file stood %.0f minutes ago", age.Minutes())
	}
	t.Trace(trace.Step{Kind: "robots", URL: u.String(), Text: text, Robots: verdict})
}
