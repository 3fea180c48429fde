package visitor_test

import (
	"net/http"
	"testing"

	"github.com/tuneping/tuneping/httpapi/visitor"
)

// Some proxies add a line of their own after the one that the client sent.
func TestAnEmptyHeaderDoesNotMakeAVisitorLocal(t *testing.T) {
	if !visitor.Local(&http.Request{RemoteAddr: "127.0.0.1:1"}) {
		t.Error("a direct request is not local")
	}
	for _, name := range []string{"X-Forwarded-For", "Forwarded", "X-Real-Ip"} {
		if visitor.Local(&http.Request{RemoteAddr: "127.0.0.1:1", Header: http.Header{name: {"", "192.0.2.1"}}}) {
			t.Errorf("local despite %s", name)
		}
	}
}
