//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tuneping/tuneping/internal/radiosim"
)

const (
	openStreams = 2000
	peerSample  = 1500
)

// span is a stretch of a run.
type span struct {
	usage
	status
	requests, secure, audio, wire int
	peakMB                        float64
}

// fleet polls every station. The first third of the time is for finding each one's source, the second is the plain
// measure, and in the last 2,000 event streams are open. Then the peers read a sample of the same stations.
func (b *bench) fleet() (err error) {
	third := time.Duration(b.minutes * float64(time.Minute) / 3)
	w, err := b.startWorld(third)
	if err != nil {
		return err
	}
	defer w.stop()
	data := filepath.Join(b.work, "fleet")
	if err := errors.Join(os.RemoveAll(data), quietly(b.measured(b.binary, "station", "import", w.file, "--data", data))); err != nil {
		return err
	}
	s, err := b.startServer(data)
	if err != nil {
		return err
	}
	rows := []string{"\tof a core\tanonymous MB, peak and last\trequests/s\tTLS\tin-stream\ton time\tplays/s\tdisk KB/s\ttitles on air"}
	var plain span
	var events atomic.Int64
	for _, name := range []string{"starting", "polling", "and 2,000 streams"} {
		switch name {
		case "polling":
			go b.saveProfiles(s, "fleet", third/2)
		case "and 2,000 streams":
			err = b.openEventStreams(s, w, &events)
		}
		d, watchErr := b.watch(s, w, third)
		if err = errors.Join(err, watchErr); err != nil {
			return errors.Join(err, s.stop())
		}
		seconds := third.Seconds()
		rows = append(rows, fmt.Sprintf("%s\t%.0f%%\t%.0f, %.0f\t%.0f\t%d%%\t%d%%\t%.2f%%\t%.0f\t%.0f\t%d", name, 100*d.cpu.Seconds()/seconds, d.peakMB, d.anonMB,
			float64(d.requests)/seconds, 100*d.secure/d.requests, 100*d.audio/d.requests, 100-100*float64(d.Pace.Late)/float64(d.Pace.Started),
			float64(d.Plays)/seconds, float64(d.written)/1000/seconds, d.OnAir))
		if name == "polling" {
			plain = d
		}
	}
	stopping := time.Now()
	if err := s.stop(); err != nil {
		return err
	}
	table(rows...)
	fmt.Printf("It stopped in %.1f s. The streams got %d KB of events.\n", time.Since(stopping).Seconds(), events.Load()/1000)
	w.reportPromises()
	connections, _, _ := w.counts()
	fmt.Printf("The connection log takes %.1f bytes a connection until its hour is packed. Polling takes %.0f GB a month.\n",
		float64(sizeOf(filepath.Join(data, "connections")))/float64(connections), float64(plain.wire)/third.Hours()*730/1e9)

	var urls []string
	for _, i := range rand.New(rand.NewPCG(b.seed, 1)).Perm(len(w.Stations)) {
		if st := w.Stations[i]; st.Expect == radiosim.Titled && len(urls) < peerSample {
			urls = append(urls, st.URL)
		}
	}
	ours := cost{CPU: plain.cpu.Seconds() * 1e6, Titles: plain.Pace.Readings, bytes: plain.wire}
	return b.compare("a station's title", urls, 16, &ours, "shoutcast", "icecast-parser", "icecast-metadata-stats")
}

func (b *bench) watch(s *server, w *world, length time.Duration) (d span, err error) {
	now := func() (at span) {
		var usageErr, statusErr error
		at.status, statusErr = s.status()
		at.usage, usageErr = usageOf(s.Process.Pid)
		at.requests, at.secure, at.audio = w.counts()
		at.wire, err = loopbackBytes(), errors.Join(err, usageErr, statusErr)
		return at
	}
	start, peak := now(), 0.0
	for err == nil && time.Since(start.at) < length {
		u, usageErr := usageOf(s.Process.Pid)
		peak, err = max(peak, u.anonMB), errors.Join(usageErr, b.sleep(time.Second))
	}
	d = now()
	d.cpu, d.written, d.peakMB, d.Plays = d.cpu-start.cpu, d.written-start.written, peak, d.Plays-start.Plays
	d.requests, d.secure, d.audio, d.wire = d.requests-start.requests, d.secure-start.secure, d.audio-start.audio, d.wire-start.wire
	d.Pace.Started, d.Pace.Late, d.Pace.Readings = d.Pace.Started-start.Pace.Started, d.Pace.Late-start.Pace.Late, d.Pace.Readings-start.Pace.Readings
	return d, err
}

// openEventStreams opens a third each for a station, a query and the home page's sample. They end with the server.
func (b *bench) openEventStreams(s *server, w *world, received *atomic.Int64) error {
	random, host := rand.New(rand.NewPCG(b.seed, 2)), strings.TrimPrefix(s.url, "http://")
	for i := 0; i < openStreams; {
		st := w.Stations[random.IntN(len(w.Stations))]
		if st.Expect != radiosim.Titled {
			continue
		}
		words := strings.Fields(st.TitleAt(time.Now()))
		query := []string{"station=" + st.ID, "q=" + strings.Trim(words[len(words)-1], "()&"), "sample=true"}[i%3]
		conn, err := net.Dial("tcp", host)
		if err != nil {
			return err
		}
		fmt.Fprintf(conn, "GET /v1/events?%s HTTP/1.1\r\nHost: %s\r\nAccept-Encoding: gzip\r\n\r\n", query, host)
		head := make([]byte, len("HTTP/1.1 200"))
		if _, err := io.ReadFull(conn, head); strings.HasSuffix(string(head), "404") {
			_ = conn.Close() // it has opted out
			continue
		} else if err != nil || !strings.HasSuffix(string(head), "200") {
			return errors.Join(fmt.Errorf("the stream for %s began with %q", query, head), err, conn.Close())
		}
		go func() {
			defer conn.Close()
			for buffer := make([]byte, 2048); ; {
				n, err := conn.Read(buffer)
				if received.Add(int64(n)); err != nil {
					return
				}
			}
		}()
		i++
	}
	return nil
}

// sizeOf is the bytes that a file or a directory takes on the disk. bbolt's files are longer than that.
func sizeOf(path string) int {
	out, _ := exec.Command("du", "-sB1", path).Output() // a failure shows as 0
	return after(" "+string(out), " ")
}
