package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"
)

// ErrDamaged marks the error for a file that does not hold what was written to it.
var ErrDamaged = errors.New("damaged")

func damaged(name string, cause error) error {
	return fmt.Errorf("%s is %w: %w", name, ErrDamaged, cause)
}

// guarded turns bbolt's panics on bad pages, and reads past the end of a mapped file, into errors.
func guarded(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a page cannot be read (%v)", fault)
		}
	}()
	return read()
}

func viewGuarded(db *bolt.DB, read func(*bolt.Tx) error) error {
	return guarded(func() error { return db.View(read) })
}

// openBolt tells a lock and a fault of the system from damage.
func openBolt(path string, options bolt.Options) (db *bolt.DB, err error) {
	options.Timeout = time.Millisecond
	err = guarded(func() (err error) {
		db, err = bolt.Open(path, 0o600, &options)
		return err
	})
	switch _, ofSystem := errors.AsType[syscall.Errno](err); {
	case errors.Is(err, berrors.ErrTimeout):
		return nil, ErrLocked
	case err != nil && !ofSystem:
		return nil, damaged(path, err)
	}
	return db, err
}

// lockDir makes dir, keeps others from opening or restoring it until the lock is closed, and completes a restore
// that was cut short.
func lockDir(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		err = ErrLocked
	} else if err == nil {
		err = finishRestore(dir)
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

func present(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

var errLost = errors.New("it is missing or empty")

func lost(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
