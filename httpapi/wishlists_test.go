package httpapi_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/search/wishlist"
	"github.com/tuneping/tuneping/store"
)

// inbox is every destination.
type inbox chan string

func (in inbox) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	in <- string(body)
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, err
}

func TestAWishlistThroughEveryRoute(t *testing.T) {
	s, now := newSite(t), time.Now()
	st := s.add(store.Details{ID: "de", Name: "Quay FM", Country: "DE"})
	s.play(st, now.Add(-time.Hour), "Wren - Kiln")
	s.play(st, now.Add(-time.Minute), "Oska - Moss")
	var base, token string
	called := map[string]bool{}
	call := func(method, path, body string, status int, into any) string {
		t.Helper()
		r := s.doWith(method, path, body, "Authorization", "Bearer "+token)
		if r.status != status {
			t.Fatalf("%s %s: %+v", method, path, r)
		}
		if called[method+s.checkReply(method, path, r)] = true; into != nil {
			s.must(json.Unmarshal([]byte(r.body), &envelope[any]{Data: into}))
		}
		return r.body
	}
	var l httpapi.Wishlist
	call(http.MethodPost, "/v1/wishlists", "", http.StatusCreated, &l)
	base, token = "/v1/wishlists/"+l.ID, l.Token
	s.expect("the link", l.URL, "/wishlist/"+token)
	s.problem(http.MethodGet, base, http.StatusUnauthorized, "token_needed")
	var other httpapi.Wishlist
	call(http.MethodPost, "/v1/wishlists", `{"name":"Other"}`, http.StatusCreated, &other)
	call(http.MethodGet, "/v1/wishlists/"+other.ID, "", http.StatusNotFound, nil)

	var preview httpapi.Preview
	call(http.MethodGet, "/v1/wishlists/preview?text=kiln+wren", "", http.StatusOK, &preview)
	s.expect("preview", fmt.Sprint(preview.Plays, preview.StationCount), "1 1")
	var wish wishlist.Wish
	call(http.MethodPost, base+"/wishes", `{"text":"Gone - Soon"}`, http.StatusCreated, &wish)
	call(http.MethodDelete, base+"/wishes/"+wish.ID, "", http.StatusNoContent, nil)
	s.expect("import", call(http.MethodPost, base+"/import", "Wren - Kiln\nOska\n", http.StatusOK, nil), `{"data":{"added":2,"already_known":0}}`)
	for _, bad := range []string{`{"text":" "}`, `{"txet":"A"}`, `{"text":`, `{"text":"A","countries":["Narnia"]}`, ""} {
		call(http.MethodPost, base+"/wishes", bad, http.StatusBadRequest, nil)
	}
	call(http.MethodPost, base+"/import", strings.Repeat("x", wishlist.MaxFile+1), http.StatusRequestEntityTooLarge, nil)
	call(http.MethodPatch, base, `{"cooldown_minutes":5}`, http.StatusOK, nil)
	call(http.MethodPost, base+"/follows", `{"station_id":"de"}`, http.StatusOK, &l)
	s.expect("the list", fmt.Sprint(l.CooldownMinutes, len(l.Wishes), l.Follows), "5 2 [{de Quay FM true}]")
	call(http.MethodDelete, base+"/follows/de", "", http.StatusNoContent, nil)
	var fits []struct{ Wishes, Plays int }
	call(http.MethodGet, base+"/stations", "", http.StatusOK, &fits)
	s.expect("ranking", fmt.Sprint(fits), "[{2 2}]")

	var d wishlist.Destination
	call(http.MethodPost, base+"/destinations", `{"kind":"webhook","url":"https://hook.example/"}`, http.StatusCreated, &d)
	var asked envelope[struct{ Code string }]
	s.must(json.Unmarshal([]byte(<-s.inbox), &asked))
	call(http.MethodPost, base+"/confirm", `{"code":"`+asked.Data.Code+`"}`, http.StatusOK, nil)
	for _, status := range []int{http.StatusOK, http.StatusOK, http.StatusTooManyRequests} {
		call(http.MethodPost, base+"/destinations/"+d.ID+"/test", "", status, nil)
	}
	s.expect("Retry-After", s.do(http.MethodPost, base+"/destinations/"+d.ID+"/test", "Authorization", "Bearer "+token).header.Get("Retry-After"), "3600")
	call(http.MethodDelete, base+"/destinations/"+d.ID, "", http.StatusNoContent, nil)

	events := s.listen(base+"/events", "Authorization", "Bearer "+token)
	called["GET/v1/wishlists/{id}/events"] = true
	s.play(st, time.Now(), "WREN - KILN")
	event := events.data()
	s.fits("an alert", &huma.Schema{Ref: "#/components/schemas/Playing"}, event)
	var alerts []wishlist.Playing
	call(http.MethodGet, base+"/alerts", "", http.StatusOK, &alerts)
	if !strings.Contains(event, alerts[0].ID) || !strings.Contains(alerts[0].Text, "ago on Quay FM") || alerts[0].ListenURL != st.URL.String() {
		t.Errorf("the event is %s, and the alert %+v", event, alerts[0])
	}
	call(http.MethodGet, base, "", http.StatusOK, nil)
	call(http.MethodDelete, base, "", http.StatusNoContent, nil)
	s.expect("the stream of a deleted list", events.data(), "")
	call(http.MethodGet, base, "", http.StatusNotFound, nil)

	for route, methods := range s.openAPI().Paths {
		for method := range methods {
			if strings.HasPrefix(route, "/v1/wishlists") && !called[strings.ToUpper(method)+route] {
				t.Errorf("%s %s was not tried", method, route)
			}
		}
	}
}
