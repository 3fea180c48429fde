package store

import (
	"encoding/binary"
	"hash/crc32"
)

// blockSize is the size at which a block is cut. A look-up reads one block.
const blockSize = 16 << 10

// side is one of the two orders in which a history file holds every play. The title side only points into
// the station side, and goes by title, not track, so that better parsing never has to rewrite history.
type side string

const (
	byStation side = "stations"
	byTitle   side = "titles"
)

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
		p.block, p.first, p.last = make(encoder, crc32.Size, blockSize+1024), owner, 0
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
	if len(p.block) >= blockSize {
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

func (u *unpacker) appendRun(plays []record) []record {
	d, after := decoder{rest: u.run}, u.end
	for d.more() {
		after -= uint32(d.uint())
		if u.side == byStation {
			plays = append(plays, record{station: StationNum(u.owner), first: after, title: uint32(d.uint()), gap: uint32(d.uint())})
		} else {
			plays = append(plays, record{title: u.owner, first: after, station: StationNum(d.uint())})
		}
	}
	if d.err != nil {
		u.d.fail()
	}
	return plays
}
