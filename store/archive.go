package store

import (
	"archive/tar"
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/klauspost/compress/zstd"
)

// A backup is a tar file in one zstd frame, whose checksum covers all of it. Its first entry is the label.
const (
	labelName = "tuneping-backup.json"
	// maxWindow bounds the memory to read a file that is not ours.
	maxWindow = 128 << 20
)

// ConnectionsDir is where the data directory keeps the connection log.
const ConnectionsDir = "connections"

var errNoBackup = errors.New("this is not a Tuneping backup")

type label struct {
	Format int       `json:"format"`
	Taken  time.Time `json:"taken"`
}

// entry is a file of a backup.
type entry struct {
	name    string
	size    int64
	content io.Reader
}

// writeArchive leaves the frame open after a fault, so that a part can never pass for a backup.
func writeArchive(out io.Writer, taken time.Time, entries []entry) error {
	packed, err := zstd.NewWriter(out, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	archive := tar.NewWriter(packed)
	for _, e := range entries {
		err := archive.WriteHeader(&tar.Header{Name: e.name, Size: e.size, Mode: 0o600, ModTime: taken})
		if err == nil {
			_, err = io.CopyN(archive, e.content, e.size)
		}
		if err != nil {
			return fmt.Errorf("cannot back up %s: %w", e.name, err)
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return packed.Close()
}

// IsBackup reports whether a file begins as a backup does.
func IsBackup(file io.Reader) bool {
	unpacked, err := unpackArchive(file)
	if err != nil {
		return false
	}
	defer unpacked.Close()
	_, err = readLabel(tar.NewReader(unpacked))
	return err == nil
}

func unpackArchive(file io.Reader) (*zstd.Decoder, error) {
	in := bufio.NewReader(file)
	start, err := in.Peek(zstd.HeaderMaxSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if new(zstd.Header).Decode(start) != nil {
		return nil, errNoBackup
	}
	return zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
}

func readLabel(archive *tar.Reader) (l label, err error) {
	h, err := archive.Next()
	if err != nil || h.Name != labelName || json.NewDecoder(io.LimitReader(archive, 1<<16)).Decode(&l) != nil || l.Format < 1 {
		return l, errNoBackup
	}
	return l, nil
}

// extractArchive reads to the end, where the checksum is. Damage explains any other fault, so it is told first.
func extractArchive(file io.Reader, dir string) (label, error) {
	unpacked, err := unpackArchive(file)
	if err != nil {
		return label{}, err
	}
	defer unpacked.Close()
	l, err := extractEntries(tar.NewReader(unpacked), dir)
	switch _, fault := io.Copy(io.Discard, unpacked); {
	case errors.Is(fault, io.ErrUnexpectedEOF):
		return l, errors.New("the backup is cut short or damaged")
	case fault != nil:
		return l, fmt.Errorf("the backup is damaged or cannot be read: %w", fault)
	}
	return l, err
}

func extractEntries(archive *tar.Reader, dir string) (label, error) {
	l, err := readLabel(archive)
	if err != nil {
		return l, err
	} else if l.Format > FormatVersion {
		return l, fmt.Errorf("the backup has format version %d and this tuneping reads version %d; upgrade tuneping", l.Format, FormatVersion)
	}
	for _, folder := range []string{historyDir, ConnectionsDir} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o700); err != nil {
			return l, err
		}
	}
	hasMain := false
	for h, err := archive.Next(); !errors.Is(err, io.EOF); h, err = archive.Next() {
		if err != nil {
			return l, damaged("the backup", err)
		}
		folder := path.Dir(h.Name)
		if h.Typeflag != tar.TypeReg || !fs.ValidPath(h.Name) || h.Name != mainFile && folder != historyDir && folder != ConnectionsDir {
			return l, fmt.Errorf("the backup holds %q, which is no file of a data directory", h.Name)
		}
		if err := createFile(filepath.Join(dir, h.Name), archive); err != nil {
			return l, err
		}
		hasMain = hasMain || h.Name == mainFile && h.Size > 0
	}
	if !hasMain {
		return l, errors.New("the backup lacks " + mainFile)
	}
	return l, errors.Join(syncDir(filepath.Join(dir, historyDir)), syncDir(filepath.Join(dir, ConnectionsDir)))
}

func createFile(path string, content io.Reader) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Sync(), f.Close())
}
