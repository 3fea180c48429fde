package musicbrainz

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"

	"github.com/klauspost/compress/zstd"
)

const (
	dumpFile = "canonical_musicbrainz_data.csv"
	// maxWindow is the memory that unpacking may take. zstd asks for more only when told to.
	maxWindow = 64 << 20
)

// unpack gives read the CSV inside dump, which may be in a tar archive, in zstd, in both or in neither.
func unpack(dump io.Reader, read func(io.Reader) error) error {
	in := bufio.NewReader(dump)
	if start, _ := in.Peek(zstd.HeaderMaxSize); new(zstd.Header).Decode(start) == nil {
		decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return err
		}
		defer decoder.Close()
		in = bufio.NewReader(packed{decoder})
	}
	const magicAt, magic = 257, "ustar"
	if start, _ := in.Peek(magicAt + len(magic)); len(start) <= magicAt || !bytes.Equal(start[magicAt:], []byte(magic)) {
		return read(in)
	}
	archive, found := tar.NewReader(in), false
	for {
		file, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF) && !found:
			return errors.New("the archive has no " + dumpFile)
		case errors.Is(err, io.EOF):
			_, err = io.Copy(io.Discard, in) // zstd's checksum is at the very end
			return err
		case err != nil:
			return damaged(err)
		case path.Base(file.Name) == dumpFile:
			if found, err = true, read(packed{archive}); err != nil {
				return err
			}
		}
	}
}

var errDamaged = errors.New("the dump is damaged or cut short")

func damaged(err error) error {
	switch {
	case err == nil || errors.Is(err, io.EOF) || errors.Is(err, errDamaged):
		return err
	case errors.Is(err, zstd.ErrWindowSizeExceeded):
		return fmt.Errorf("unpacking the dump takes over %d MB; unpack it with zstd first", maxWindow>>20)
	}
	return fmt.Errorf("%w: %w", errDamaged, err)
}

// packed reads from an unpacker, whose own errors say little.
type packed struct{ io.Reader }

func (p packed) Read(b []byte) (int, error) {
	n, err := p.Reader.Read(b)
	return n, damaged(err)
}
