package musicbrainz

import (
	"context"
	"errors"
	"io"

	"github.com/tuneping/tuneping/store"
)

// commitSize matches go into one commit, which the poller's commits wait for.
const commitSize = 1000

// Report is what an import did.
type Report struct {
	Rows    int `json:"rows"`
	Matched int `json:"matched"` // tracks that got their id
	// Kept is the rows for tracks that had an id already, which stays.
	Kept int `json:"kept"`
}

// Import matches the known tracks with the canonical dump: the .tar.zst, or its CSV. Nothing is stored before all
// of it has been read, so a damaged file changes nothing.
func Import(ctx context.Context, s *store.Store, dump io.Reader) (report Report, err error) {
	best, err := newSpool(s.Dir(), s.LastTrack())
	if err != nil {
		return report, err
	}
	defer best.close()
	var garbage sweeper
	err = unpack(interruptible{ctx, dump}, func(file io.Reader) error {
		return eachRow(file, func(r row) error {
			if report.Rows%commitSize == 0 {
				garbage.sweep()
			}
			return consider(s, r, best, &report)
		})
	})
	if err != nil {
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		return report, err
	}
	if report.Rows == 0 {
		return report, errors.New("the dump has a header but no rows")
	}
	err = best.each(commitSize, func(matches []store.Match) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		garbage.sweep()
		err := s.PutMatches(matches)
		if err == nil {
			report.Matched += len(matches)
		}
		return err
	})
	return report, err
}

func consider(s *store.Store, r row, best *spool, report *Report) error {
	report.Rows++
	recording := newNamed(r.mbid, r.credit, r.title)
	num, matched := s.SongTrack(recording.song.ArtistKey, recording.song.NameKey)
	if matched {
		report.Kept++
	}
	if matched || num == 0 {
		return nil
	}
	tracks, err := s.Tracks([]store.TrackNum{num})
	if len(tracks) == 0 {
		return err
	}
	if m, f, same := compare(tracks[0], recording); same {
		return best.offer(m, uint64(f)<<32|uint64(r.score))
	}
	return nil
}

type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(b []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(b)
}
