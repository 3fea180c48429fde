package search

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"time"
)

// errDamaged marks the errors that building the index again will cure.
var errDamaged = errors.New("the search index is not usable")

const sealName = "seal"

func damage(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", errDamaged, err)
}

// guard turns into damage the panics and memory faults that come of reading a bad mapped file.
func guard(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = damage(fmt.Errorf("panic: %v", r))
		}
	}()
	return f()
}

// watch is guard for a call that needs Bleve's workers. It would wait for ever on one that has panicked, so watch
// gives up soon after a worker reports an error.
func (d *disk) watch(f func() error) error {
	const tick, ticksAfterError, patience = 250 * time.Millisecond, 4, 5 * time.Minute
	engine, err := d.bleve.Advanced()
	if err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- guard(f) }()
	for left := int(patience / tick); left > 0; left-- {
		select {
		case err := <-done:
			return err
		case <-time.After(tick):
		}
		if errs, _ := engine.StatsMap()["TotOnErrors"].(uint64); errs > 0 {
			left = min(left, ticksAfterError)
		}
	}
	return damage(errors.New("its workers have stopped"))
}

// writeFailure is damage unless the disk is full: building again would then fail too, and leave no index at all.
func writeFailure(err error) error {
	// Bleve keeps only the text of the cause.
	if err != nil && strings.Contains(err.Error(), syscall.ENOSPC.Error()) {
		return fmt.Errorf("cannot write the search index: %w", err)
	}
	return damage(err)
}

// checkRoot catches a root file that was deleted, cut or overwritten. A sound one never shrinks.
func (d *disk) checkRoot() error {
	const magicAt, magic = 16, 0xed0cdaed
	root, err := os.ReadFile(filepath.Join(d.dir, "store", "root.bolt"))
	if err != nil {
		return err
	}
	if int64(len(root)) < max(d.rootSize, magicAt+4) || binary.NativeEndian.Uint32(root[magicAt:]) != magic {
		return errors.New("its root file is cut short or overwritten")
	}
	d.rootSize = int64(len(root))
	return nil
}

// checkSegment compares a segment file with the checksum at its end, which Bleve writes but never reads.
func checkSegment(path string, size int64) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	h, stored := crc32.NewIEEE(), uint32(0)
	if _, err := io.CopyN(h, f, size-crc32.Size); err != nil {
		return err
	}
	if err := binary.Read(f, binary.BigEndian, &stored); err != nil || stored != h.Sum32() {
		return fmt.Errorf("%s fails its checksum", filepath.Base(path))
	}
	return nil
}

// seal notes the files of a closed index, so that Bleve is never given any that changed since.
func seal(dir string) error {
	list, err := listFiles(dir)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, sealName), list, 0o600)
	}
	return err
}

// breakSeal checks the seal and removes it. There is none after a crash.
func breakSeal(dir string) error {
	sealed, err := os.ReadFile(filepath.Join(dir, sealName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if list, listErr := listFiles(dir); err != nil || listErr != nil || string(list) != string(sealed) {
		return errors.New("its files changed while it was closed")
	}
	return os.Remove(filepath.Join(dir, sealName))
}

// listFiles gives each file's size and the checksum of its end, which is all of it but for a large segment.
func listFiles(dir string) (list []byte, err error) {
	const end = 1 << 20
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == sealName {
			return err
		}
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		size, err := f.Seek(0, io.SeekEnd)
		if err != nil {
			return err
		}
		h := crc32.NewIEEE()
		_, err = io.Copy(h, io.NewSectionReader(f, max(0, size-end), end))
		list = fmt.Appendf(list, "%s %d %08x\n", entry.Name(), size, h.Sum32())
		return err
	})
	return list, err
}
