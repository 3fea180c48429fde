package connlog

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
)

// Every file is a run of frames. A frame is a header, a head and a body:
//
//	magic[4] id[8] first[8] head size[4] body size[4] head CRC[4] header CRC[4]
//
// After damage, a reader looks for the next magic that starts a sound header.
const (
	magic      = "\xf7TP\x00"
	headerSize = 36
)

type frame struct {
	id         uint64
	first      int64 // no entry in the frame is older
	offset     int64
	head, body int64 // sizes
	headSum    uint32
}

func (f frame) bodyOffset() int64 { return f.offset + headerSize + f.head }
func (f frame) end() int64        { return f.bodyOffset() + f.body }

func encodeFrame(id uint64, first int64, head, body []byte) []byte {
	le := binary.LittleEndian
	b := append(make([]byte, 0, headerSize+len(head)+len(body)), magic...)
	b = le.AppendUint64(le.AppendUint64(b, id), uint64(first))
	b = le.AppendUint32(le.AppendUint32(b, uint32(len(head))), uint32(len(body)))
	b = le.AppendUint32(b, crc32.ChecksumIEEE(head))
	b = le.AppendUint32(b, crc32.ChecksumIEEE(b))
	return append(append(b, head...), body...)
}

func decodeHeader(b []byte, offset int64) (frame, bool) {
	le := binary.LittleEndian
	if len(b) < headerSize || string(b[:4]) != magic || le.Uint32(b[32:]) != crc32.ChecksumIEEE(b[:32]) {
		return frame{}, false
	}
	return frame{
		id: le.Uint64(b[4:]), first: int64(le.Uint64(b[12:])), offset: offset,
		head: int64(le.Uint32(b[20:])), body: int64(le.Uint32(b[24:])), headSum: le.Uint32(b[28:]),
	}, true
}

// A source is an open file with the whole frames that it had when it was opened.
type source struct {
	*os.File
	frames  []frame
	damaged bool
}

func openSource(path string, flag int) (*source, error) {
	f, err := os.OpenFile(path, flag, 0o600)
	if err != nil {
		return nil, err
	}
	s := &source{File: f}
	if err := s.scan(); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return s, nil
}

func (s *source) scan() error {
	info, err := s.Stat()
	if err != nil {
		return err
	}
	buf := make([]byte, 4096)
	for offset := int64(0); offset < info.Size(); {
		n, err := s.ReadAt(buf, offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if f, ok := decodeHeader(buf[:n], offset); ok && f.end() <= info.Size() {
			s.frames, offset = append(s.frames, f), f.end()
			continue
		}
		s.damaged = true
		if i := bytes.IndexByte(buf[1:max(n, 1)], magic[0]); i >= 0 {
			offset += int64(1 + i)
		} else {
			offset += int64(len(buf))
		}
	}
	return nil
}

// end is where the last whole frame ends.
func (s *source) end() int64 {
	if len(s.frames) == 0 {
		return 0
	}
	return s.frames[len(s.frames)-1].end()
}

func (s *source) read(offset, size int64) ([]byte, error) {
	b := make([]byte, size)
	if _, err := s.ReadAt(b, offset); err != nil {
		return nil, fmt.Errorf("reading %s: %w", s.Name(), err)
	}
	return b, nil
}

// readHead is empty for a head that is damaged.
func (s *source) readHead(f frame) ([]byte, error) {
	head, err := s.read(f.offset+headerSize, f.head)
	if err == nil && crc32.ChecksumIEEE(head) != f.headSum {
		s.damaged, head = true, nil
	}
	return head, err
}

// damage names the file if anything read from it so far was unsound.
func (s *source) damage() error {
	if s.damaged {
		return fmt.Errorf("%s is %w", s.Name(), ErrDamaged)
	}
	return nil
}
