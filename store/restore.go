package store

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tuneping/tuneping/store/connlog"
)

// A restore is prepared in stagingDir. Renaming that to readyDir commits it: from then on, whoever next locks the
// data directory moves the files into place.
const (
	stagingDir  = "restore-unpacking"
	readyDir    = "restore-ready"
	asidePrefix = "replaced-"
	// IndexDir is where the data directory keeps the search index, which is only valid beside its own store.
	IndexDir = "index"
)

// ErrHasData means that a restore would replace data, and was not told to.
var ErrHasData = errors.New("the data directory holds data already")

// RestoreOptions says what becomes of the data that is there.
type RestoreOptions struct {
	Replace bool
	// KeepTables are tables whose present records win over the backup's.
	KeepTables []string
}

// Restored is the result of Restore.
type Restored struct {
	Taken time.Time `json:"taken"`
	Checked
	// SetAside is the directory that now has the data from before, if there was any.
	SetAside string `json:"set_aside,omitempty"`
	// Kept are the keys of the exclusions that the backup lacked.
	Kept   []string `json:"optouts_kept"`
	Purged int      `json:"plays_purged"`
	// Unreadable is why opt-outs made since the backup may be missing.
	Unreadable string `json:"optouts_unreadable,omitempty"`
}

// Restore makes dir hold a backup's data and the opt-outs made since. It changes nothing before all is verified.
func Restore(ctx context.Context, dir string, backup io.Reader, o RestoreOptions) (r Restored, err error) {
	if !present(dir) {
		defer os.Remove(dir) // which fails once it holds anything
	}
	lock, err := lockDir(dir)
	if err != nil {
		return r, err
	}
	defer lock.Close()
	var since optOuts
	replacing := Exists(dir) || present(filepath.Join(dir, IndexDir))
	if replacing {
		if since, err = readOptOuts(filepath.Join(dir, mainFile), o.KeepTables); err != nil {
			return r, err
		} else if !o.Replace {
			return r, ErrHasData
		}
	}

	staging := filepath.Join(dir, stagingDir)
	defer os.RemoveAll(staging)
	if r, err = stage(ctx, staging, backup, since); err != nil {
		return r, err
	}
	if replacing {
		aside, err := os.MkdirTemp(staging, asidePrefix+time.Now().UTC().Format("2006-01-02-"))
		if err != nil {
			return r, err
		}
		r.SetAside = filepath.Join(dir, filepath.Base(aside))
	}
	if err := errors.Join(ctx.Err(), syncDir(staging)); err != nil {
		return r, err
	}
	if err := os.Rename(staging, filepath.Join(dir, readyDir)); err != nil {
		return r, err
	}
	return r, finishRestore(dir)
}

func stage(ctx context.Context, dir string, backup io.Reader, since optOuts) (r Restored, err error) {
	l, err := extractArchive(backup, dir)
	if err != nil {
		return r, err
	}
	connections, err := connlog.Open(filepath.Join(dir, ConnectionsDir))
	if err != nil {
		return r, err
	}
	s, err := Open(dir, Options{})
	if err = errors.Join(err, connections.Close()); err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if r.Taken = l.Taken; since.fault != nil {
		r.Unreadable = since.fault.Error()
	}
	if r.Kept, r.Purged, err = s.keepOptOuts(since); err != nil {
		return r, err
	}
	r.Checked, err = s.Check(ctx)
	for i, problem := range r.Problems {
		r.Problems[i] = strings.ReplaceAll(problem, dir, filepath.Dir(dir))
	}
	return r, err
}

// finishRestore can be cut short at any step and run again. It drops a restore that was never committed.
func finishRestore(dir string) error {
	if staging := filepath.Join(dir, stagingDir); present(staging) {
		return os.RemoveAll(staging)
	}
	ready := filepath.Join(dir, readyDir)
	if !present(ready) {
		return nil
	}
	entries, err := os.ReadDir(ready)
	if err = errors.Join(err, syncDir(dir)); err != nil {
		return err
	}
	moves, err := restoreMoves(dir, entries)
	for i := 0; i < len(moves) && err == nil; i++ {
		if err = os.MkdirAll(filepath.Dir(moves[i].to), 0o700); err == nil {
			err = os.Rename(moves[i].from, moves[i].to)
		}
	}
	if err != nil {
		return err
	}
	return errors.Join(syncDir(dir), os.RemoveAll(ready))
}

type move struct{ from, to string }

// restoreMoves lists what is still to do, given what readyDir still has.
func restoreMoves(dir string, left []os.DirEntry) (moves []move, err error) {
	ready, aside := filepath.Join(dir, readyDir), ""
	for _, e := range left {
		if strings.HasPrefix(e.Name(), asidePrefix) {
			aside = e.Name()
		}
	}
	// It may be somebody else's directory of that name, so it is not deleted.
	if index := filepath.Join(dir, IndexDir); aside != "" && present(index) {
		moves = append(moves, move{index, filepath.Join(ready, aside, IndexDir)})
	}
	for _, name := range []string{historyDir, mainFile} {
		if from, to := filepath.Join(ready, name), filepath.Join(dir, name); present(from) {
			if aside != "" && present(to) {
				moves = append(moves, move{to, filepath.Join(ready, aside, name)})
			} else if name == historyDir {
				_ = os.Remove(to) // an empty one, or the move reports it
			}
			moves = append(moves, move{from, to})
		}
	}
	// The log that is here tells of connections since the backup too, so it stays and is only filled in.
	if logs := filepath.Join(ready, ConnectionsDir); present(logs) {
		if left, err = os.ReadDir(logs); err != nil {
			return nil, err
		}
		for _, e := range left {
			if to := filepath.Join(dir, ConnectionsDir, e.Name()); !present(to) {
				moves = append(moves, move{filepath.Join(logs, e.Name()), to})
			}
		}
	}
	if aside != "" {
		moves = append(moves, move{filepath.Join(ready, aside), filepath.Join(dir, aside)})
	}
	return moves, nil
}
