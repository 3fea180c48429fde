package connlog

import (
	"bytes"
	"maps"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// A segment is the frame that one journal becomes in a day's file, under the journal's id. Its body is zstd blocks of
// series in key order. Its head, compressed too, gives each block's size and the addresses and hosts in it,
// so that a query unpacks only the blocks that it needs.
const (
	blockSize   = 128 << 10
	maxUnpacked = 256 << 20
)

func encodeSegment(id uint64, first int64, all []series) ([]byte, error) {
	z, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(blockSize))
	if err != nil {
		return nil, err
	}
	var index, body, block []byte
	names := map[string]bool{}
	for i, s := range all {
		block = appendBytes(appendKey(block, s.key), s.data)
		names[s.addr.Addr().String()], names[s.host] = true, true
		if len(block) < blockSize && i < len(all)-1 {
			continue
		}
		before := len(body)
		body = z.EncodeAll(block, body)
		index = appendInts(index, int64(len(body)-before), int64(len(names)))
		for _, name := range slices.Sorted(maps.Keys(names)) {
			index = appendBytes(index, name)
		}
		block = block[:0]
		clear(names)
	}
	return encodeFrame(id, first, z.EncodeAll(index, nil), body), nil
}

// readSegment gives the series that match, in key order, and skips damaged blocks.
func readSegment(s *source, fr frame, f filter) ([]series, error) {
	z, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxUnpacked))
	if err != nil {
		return nil, err
	}
	defer z.Close()
	unpack := func(packed, buf []byte) *decoder {
		raw, err := z.DecodeAll(packed, buf[:0])
		if err != nil || len(raw) == 0 {
			return &decoder{bad: true}
		}
		return &decoder{rest: raw}
	}
	head, err := s.readHead(fr)
	if err != nil {
		return nil, err
	}
	var all []series
	var buf []byte
	index := unpack(head, nil)
	for offset, size := fr.bodyOffset(), int64(0); index.more(); offset += size {
		size = index.int()
		wanted := false
		for n := index.int(); n > 0 && !index.bad; n-- {
			wanted = f.matches(string(index.bytes())) || wanted
		}
		if size < 0 || size > fr.end()-offset {
			index.fail()
		}
		if !wanted || index.bad {
			continue
		}
		packed, err := s.read(offset, size)
		if err != nil {
			return all, err
		}
		block := unpack(packed, buf)
		for buf = block.rest; block.more(); {
			if k, data := block.key(), block.bytes(); !block.bad && f.matchesKey(k) {
				all = append(all, series{k, bytes.Clone(data)})
			}
		}
		s.damaged = s.damaged || block.bad
	}
	s.damaged = s.damaged || index.bad
	return all, nil
}
