package store

import (
	"encoding/binary"
	"errors"
)

var errCorrupt = errors.New("a stored record cannot be read")

func key32[N ~uint32](n N) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }

// encoder writes records as varints and length-prefixed strings.
type encoder []byte

func (e *encoder) uint(v uint64) { *e = binary.AppendUvarint(*e, v) }
func (e *encoder) int(v int64)   { *e = binary.AppendVarint(*e, v) }

func (e *encoder) bool(v bool) {
	if v {
		e.uint(1)
	} else {
		e.uint(0)
	}
}

func (e *encoder) string(v string) {
	e.uint(uint64(len(v)))
	*e = append(*e, v...)
}

// decoder reads what an encoder wrote. After a fault it returns zeros, and err is set.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) more() bool { return len(d.rest) > 0 }

func (d *decoder) fail() { d.rest, d.err = nil, errCorrupt }

func (d *decoder) uint() uint64 {
	v, n := binary.Uvarint(d.rest)
	if n <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[n:]
	return v
}

func (d *decoder) int() int64 {
	v := d.uint()
	return int64(v>>1) ^ -int64(v&1)
}

func (d *decoder) bool() bool { return d.uint() != 0 }

// count reads the length of a list, which cannot be more than the bytes that are left.
func (d *decoder) count() int {
	n := d.uint()
	if n > uint64(len(d.rest)) {
		d.fail()
		return 0
	}
	return int(n)
}

func (d *decoder) bytes() []byte {
	n := d.count()
	v := d.rest[:n]
	d.rest = d.rest[n:]
	return v
}

func (d *decoder) string() string { return string(d.bytes()) }
