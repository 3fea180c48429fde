package app

import (
	"context"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAlertsWaitForOneOfFewConnections(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var dialled atomic.Int32
		client := http.Client{Timeout: 10 * time.Second, Transport: fewAtOnce(&http.Transport{
			DialContext: func(context.Context, string, string) (net.Conn, error) {
				dialled.Add(1)
				ours, theirs := net.Pipe()
				go func() { _, _ = io.Copy(io.Discard, theirs) }() // and it never answers
				return ours, nil
			},
		}, 4)}
		for i := range 6 {
			go func() {
				time.Sleep(time.Duration(i) * time.Second)
				if answer, err := client.Get("http://hook.example/"); err == nil {
					answer.Body.Close()
					t.Error("it answered")
				}
			}()
		}
		for _, want := range []int32{4, 6} {
			if time.Sleep(9 * time.Second); dialled.Load() != want {
				t.Errorf("%d connections were made, want %d", dialled.Load(), want)
			}
		}
	})
}
