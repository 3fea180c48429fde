package store

import (
	"encoding/binary"
	"hash/crc32"
)

// side is one of the two orders in which a history file holds every play. The title side only points into
// the station side, and goes by title, not track, so that better parsing never has to rewrite history.
type side string

const (
	byStation side = "stations"
	byTitle   side = "titles"
)

// blockSize is where a block is cut. A look-up reads one block, and an artist has hundreds of titles: four of theirs fill a page.
func (sd side) blockSize() int {
	if sd == byStation {
		return 16 << 10
	}
	return 940
}

func (sd side) owner(r record) uint32 {
	if sd == byStation {
		return uint32(r.station)
	}
	return r.title
}

// packer packs runs into blocks. A run is one owner's plays, newest first; owners must rise.
// A block is a CRC, then for each run the step from the owner before, its length, and its varints.
type packer struct {
	side  side
	end   uint32 // times count back from here
	emit  func(firstOwner uint32, block []byte) error
	block encoder
	run   encoder
	first uint32
	last  uint32
}

func (p *packer) add(run []record) error {
	if len(run) == 0 {
		return nil
	}
	owner := p.side.owner(run[0])
	if p.block == nil {
		p.block, p.first, p.last = make(encoder, crc32.Size, p.side.blockSize()+256), owner, 0
	}
	p.run = p.run[:0]
	after := p.end
	for _, r := range run {
		p.run.uint(uint64(after - r.first))
		after = r.first
		if p.side == byStation {
			p.run.uint(uint64(r.title))
			p.run.uint(uint64(r.gap))
		} else {
			p.run.uint(uint64(r.station))
		}
	}
	p.block.uint(uint64(owner - p.last))
	p.block.uint(uint64(len(p.run)))
	p.block, p.last = append(p.block, p.run...), owner
	if len(p.block) >= p.side.blockSize() {
		return p.flush()
	}
	return nil
}

func (p *packer) flush() error {
	block := p.block
	if p.block = nil; block == nil {
		return nil
	}
	binary.BigEndian.PutUint32(block, crc32.ChecksumIEEE(block[crc32.Size:]))
	return p.emit(p.first, block)
}

// unpacker steps through the runs of one block.
type unpacker struct {
	side  side
	end   uint32
	d     decoder
	owner uint32
	run   []byte
}

func unpack(sd side, end uint32, block []byte) unpacker {
	u := unpacker{side: sd, end: end}
	if len(block) < crc32.Size || binary.BigEndian.Uint32(block) != crc32.ChecksumIEEE(block[crc32.Size:]) {
		u.d.fail()
	} else {
		u.d.rest = block[crc32.Size:]
	}
	return u
}

func (u *unpacker) next() bool {
	// Most runs of the title side are short and follow closely, and a look-up steps over thousands.
	if b := u.d.rest; len(b) > 1 && b[0]|b[1] < 0x80 && int(b[1])+2 <= len(b) {
		u.owner, u.run, u.d.rest = u.owner+uint32(b[0]), b[2:2+b[1]], b[2+b[1]:]
		return true
	}
	if !u.d.more() {
		return false
	}
	u.owner += uint32(u.d.uint())
	u.run = u.d.bytes()
	return u.d.err == nil
}

// appendRun is the inner loop of every pass over history, so it does without a decoder.
func (u *unpacker) appendRun(plays []record) []record {
	run, after := u.run, u.end
	for at := 0; at < len(run); {
		var step, other, gap uint32
		step, at = varintAt(run, at)
		other, at = varintAt(run, at)
		after -= step
		p := record{title: u.owner, first: after, station: StationNum(other)}
		if u.side == byStation {
			gap, at = varintAt(run, at)
			p = record{station: StationNum(u.owner), first: after, title: other, gap: gap}
		}
		if at > len(run) {
			u.d.fail()
			break
		}
		plays = append(plays, p)
	}
	return plays
}

// varintAt also returns where the next begins, which is past len(b) if b ends too soon.
func varintAt(b []byte, at int) (v uint32, next int) {
	for shift := uint(0); at < len(b); shift += 7 {
		c := b[at]
		if v, at = v|uint32(c&0x7f)<<shift, at+1; c < 0x80 {
			return v, at
		}
	}
	return 0, len(b) + 1
}
