package connlog

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"slices"
	"strings"
)

// A key is what many connections have in common.
type key struct {
	addr           netip.AddrPort
	host, endpoint string
}

func (k key) compare(o key) int {
	return cmp.Or(k.addr.Compare(o.addr), strings.Compare(k.host, o.host), strings.Compare(k.endpoint, o.endpoint))
}

// A series is one key's rows, or its total, as varints.
type series struct {
	key
	data []byte
}

// A row is the rest of an entry.
type row struct {
	at            int64
	turn          int64 // orders the connections to one address within a second
	status, bytes int64
}

func (r row) compare(o row) int { return cmp.Or(cmp.Compare(r.at, o.at), cmp.Compare(r.turn, o.turn)) }

// appendRow writes differences, which are small and repeat.
func appendRow(b []byte, last, r row) []byte {
	return appendInts(b, r.at-last.at, r.turn, r.status-last.status, r.bytes-last.bytes)
}

func appendInts(b []byte, values ...int64) []byte {
	for _, v := range values {
		b = binary.AppendVarint(b, v)
	}
	return b
}

func appendBytes[T string | []byte](b []byte, value T) []byte {
	return append(appendInts(b, int64(len(value))), value...)
}

func appendKey(b []byte, k key) []byte {
	addr, _ := k.addr.MarshalBinary() // never fails
	return appendBytes(appendBytes(appendBytes(b, addr), k.host), k.endpoint)
}

// A decoder reads what the append functions wrote. At the first fault it runs dry and sets bad.
type decoder struct {
	rest []byte
	bad  bool
}

func (d *decoder) more() bool { return len(d.rest) > 0 }

func (d *decoder) fail() { d.rest, d.bad = nil, true }

func (d *decoder) int() int64 {
	v, n := binary.Varint(d.rest)
	if n <= 0 {
		d.fail()
		return 0
	}
	d.rest = d.rest[n:]
	return v
}

func (d *decoder) bytes() []byte {
	n := d.int()
	if n < 0 || n > int64(len(d.rest)) {
		d.fail()
		return nil
	}
	b := d.rest[:n]
	d.rest = d.rest[n:]
	return b
}

func (d *decoder) key() key {
	var k key
	if k.addr.UnmarshalBinary(d.bytes()) != nil {
		d.fail()
	}
	k.host, k.endpoint = string(d.bytes()), string(d.bytes())
	return k
}

func (d *decoder) row(last row) row {
	return row{at: last.at + d.int(), turn: d.int(), status: last.status + d.int(), bytes: last.bytes + d.int()}
}

func (s series) rows(yield func(row) bool) {
	var r row
	for d := (decoder{rest: s.data}); d.more(); {
		if r = d.row(r); !yield(r) {
			return
		}
	}
}

func (s *series) sortRows() {
	rows := slices.SortedStableFunc(s.rows, row.compare)
	s.data = s.data[:0]
	var last row
	for _, r := range rows {
		s.data, last = appendRow(s.data, last, r), r
	}
}

// sumRows turns series of rows into series of totals: connections, failures and bytes.
func sumRows(all []series) []series {
	totals := make([]series, len(all))
	for i, s := range all {
		var connections, failures, bytes int64
		for r := range s.rows {
			connections, bytes = connections+1, bytes+r.bytes
			if r.status == 0 || r.status >= 400 {
				failures++
			}
		}
		totals[i] = series{s.key, appendInts(nil, connections, failures, bytes)}
	}
	return totals
}
