package e2e

import (
	"strings"
	"testing"
)

func TestAFullIcecastIsNoOptOut(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		clients int
		config  string
	}{
		"mount":  {100, "<mount><mount-name>/live</mount-name><max-listeners>2</max-listeners></mount>"},
		"server": {6, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ice := startIcecast(t, c.clients, c.config)
			ice.feed("/live", "Wren Hollow - Full House")
			for range 10 {
				ice.listen("/live")
			}
			tp := newTuneping(t)
			id := tp.add(ice.URL("/live"), "Crowded")
			tp.serve()
			eventually(t, "the station was tried", func() bool { return tp.health(id).State != "new" })
			if h := tp.health(id); h.State != "failing" || !strings.Contains(h.Reason, "403 (full)") {
				t.Errorf("its health is %+v", h)
			}
			if out := tp.run("station", "show", id); !strings.Contains(out, "Next try") {
				t.Errorf("it does not back off:\n%s", out)
			}
			if list := tp.run("optout", "list", "--json"); list != "[]" {
				t.Errorf("the exclusion list is %s", list)
			}
		})
	}
}

func TestAPasswordOnIcecastIsAnOptOut(t *testing.T) {
	t.Parallel()
	ice := startIcecast(t, 100, `<mount><mount-name>/members</mount-name>
		<authentication type="htpasswd"><option name="filename" value="$DIR/users"/></authentication></mount>`)
	ice.feed("/members", "Wren Hollow - Members Only")
	tp := newTuneping(t)
	id := tp.add(ice.URL("/members"), "Club")
	tp.serve()
	eventually(t, "the station is out", func() bool { return tp.health(id).State == "opted-out" })
	if list := tp.run("optout", "list"); !strings.Contains(list, "401") {
		t.Errorf("the list lacks the evidence:\n%s", list)
	}
	if status := tp.run("status"); !strings.Contains(status, "127.0.0.1 opted out 1 station") {
		t.Errorf("the admin is not alerted:\n%s", status)
	}
	// Its title is on the status page, and must not be taken from there.
	if n := ice.botRequests("status-json"); n > 0 {
		t.Errorf("the status page was read %d times", n)
	}
}
