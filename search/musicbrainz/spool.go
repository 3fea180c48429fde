package musicbrainz

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/tuneping/tuneping/store"
)

// spool keeps each track's best match so far in a file, since a million of them would take most of the memory.
type spool struct {
	file   *os.File
	out    *bufio.Writer
	size   int64
	places []place // by track
}

type place struct {
	cost uint64
	at   int64 // 0 for none
}

func newSpool(dir string, last store.TrackNum) (*spool, error) {
	file, err := os.CreateTemp(dir, "import-*.tmp")
	if err != nil {
		return nil, err
	}
	// Where the system allows it, not even a crash leaves the file behind.
	_ = os.Remove(file.Name())
	s := &spool{file: file, out: bufio.NewWriter(file), size: 1, places: make([]place, last+1)}
	return s, s.out.WriteByte('\n')
}

func (s *spool) close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}

// offer keeps m if it costs less than the track's match so far.
func (s *spool) offer(m store.Match, cost uint64) error {
	s.places = append(s.places, make([]place, max(0, int(m.Track)+1-len(s.places)))...)
	p := &s.places[m.Track]
	if p.at != 0 && p.cost <= cost {
		return nil
	}
	encoded, err := json.Marshal(m)
	if err == nil {
		_, err = s.out.Write(encoded)
	}
	if err != nil {
		return fmt.Errorf("cannot note a match: %w", err)
	}
	*p, s.size = place{cost, s.size}, s.size+int64(len(encoded))
	return nil
}

// each gives the matches n at a time and by rising track, in which order the store writes fewest pages.
func (s *spool) each(n int, put func([]store.Match) error) error {
	if err := s.out.Flush(); err != nil {
		return fmt.Errorf("cannot note a match: %w", err)
	}
	var matches []store.Match
	for num, p := range s.places {
		if p.at != 0 {
			var m store.Match
			if err := json.NewDecoder(io.NewSectionReader(s.file, p.at, s.size-p.at)).Decode(&m); err != nil {
				return err
			}
			matches = append(matches, m)
		}
		if len(matches) == n || len(matches) > 0 && num == len(s.places)-1 {
			if err := put(matches); err != nil {
				return err
			}
			matches = nil
		}
	}
	return nil
}
