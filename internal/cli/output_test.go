package cli

import (
	"bufio"
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func TestStrangersTextCannotSteerATerminal(t *testing.T) {
	const title = "a\x1b[2J\u009b\u202e\x7f\tb\r\nهر\u200cروز"
	if got, want := printable(title), "a\ufffd[2J\ufffd\ufffd\ufffd b  هر\u200cروز"; got != want {
		t.Errorf("as text: %q, want %q", got, want)
	}
	var b strings.Builder
	out := bufio.NewWriter(&b)
	if err := writeJSON(out, title); err != nil || out.Flush() != nil {
		t.Fatal(err)
	}
	var back string
	encoded := strings.TrimSuffix(b.String(), "\n")
	if err := json.Unmarshal([]byte(encoded), &back); err != nil || back != title || printable(encoded) != encoded {
		t.Errorf("as JSON: %q, %v", encoded, err)
	}
}

func TestMomentReadsTimesAsPeopleWriteThem(t *testing.T) {
	want := time.Date(2027, 1, 31, 23, 59, 59, 0, time.UTC)
	for _, text := range []string{"2027-01-31", "2027-01-31t23:59:59z", "2027-02-01T00:59:59+01:00", "2027-01-31 23:59:59", when(want)} {
		if m := (moment{endOfDay: true}); m.Set(text) != nil || !m.Equal(want) {
			t.Errorf("%q is %v", text, m.Time)
		}
	}
	for _, text := range []string{"31/01/2027", "-1h", "d", "7"} {
		if new(moment).Set(text) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
