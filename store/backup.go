package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/tuneping/tuneping/store/connlog"
)

// snapshot is the data at one moment. An open file keeps its content when it is replaced or deleted, so a slow
// reader of the backup holds up nothing.
type snapshot struct {
	entries []entry
	open    []*os.File
}

// Backup writes everything that cannot be rebuilt, as it was at one moment.
func (s *Store) Backup(out io.Writer, connections *connlog.Log) error {
	var snap snapshot
	defer snap.close()
	taken, err := s.freeze(&snap)
	if err != nil {
		return err
	}
	if err := connections.EachFile(func(path string) error { return snap.add(ConnectionsDir, path) }); err != nil {
		return err
	}
	text, err := json.Marshal(label{FormatVersion, taken})
	if err != nil {
		return err
	}
	return writeArchive(out, taken, append([]entry{{labelName, int64(len(text)), bytes.NewReader(text)}}, snap.entries...))
}

// freeze waits for a seal, purge or import to end, so that the history files belong to the copy of the main file.
func (s *Store) freeze(snap *snapshot) (taken time.Time, err error) {
	s.sealing.Lock()
	defer s.sealing.Unlock()
	s.markRoutes()
	if err := errors.Join(s.Flush(), s.checkpoint()); err != nil {
		return taken, err
	}
	taken = time.Now().UTC().Truncate(time.Second)
	// A transaction that waited for the reader would keep the writer from growing the file.
	spool, err := os.CreateTemp(s.dir, "backup-")
	if err != nil {
		return taken, err
	}
	snap.open = append(snap.open, spool)
	err = errors.Join(os.Remove(spool.Name()), s.db.View(func(tx *bolt.Tx) error {
		size, err := tx.WriteTo(spool)
		snap.entries = append(snap.entries, entry{mainFile, size, io.NewSectionReader(spool, 0, size)})
		return err
	}))
	for _, seg := range s.segments {
		err = errors.Join(err, snap.add(historyDir, seg.path))
	}
	for _, path := range s.setAside() {
		err = errors.Join(err, snap.add(historyDir, path))
	}
	return taken, err
}

func (snap *snapshot) add(folder, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	snap.open = append(snap.open, f)
	info, err := f.Stat()
	if err == nil {
		snap.entries = append(snap.entries, entry{folder + "/" + filepath.Base(path), info.Size(), f})
	}
	return err
}

func (snap *snapshot) close() {
	for _, f := range snap.open {
		_ = f.Close() // nothing in them is to last
	}
}
