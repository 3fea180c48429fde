package connlog

import (
	"errors"
	"hash/maphash"
	"math/rand/v2"
	"net/netip"
	"os"
	"slices"
)

// A journal is closed early at these sizes, which bound the memory to write, pack or read it
// when endpoints never repeat. An hour at full load has 46,000 keys and 5.4 million rows.
const (
	maxJournalKeys     = 100_000
	maxJournalKeyBytes = 16 << 20
	maxJournalRows     = 8_000_000
)

// A journal takes entries of one hour as they come. Only the process that made it writes to it.
//
// A frame's head lists entries as key number, second of the hour, status and bytes.
// The first use of a key has its number complemented, and the key after it.
type journal struct {
	file
	out            *os.File
	size           int64
	seed           maphash.Seed
	keys           map[uint64]int64 // by hash
	keyBytes, rows int
}

func createJournal(dir string, start int64) (*journal, error) {
	j := &journal{file: file{journalKind, start, rand.Uint64()}, seed: maphash.MakeSeed(), keys: map[uint64]int64{}}
	var err error
	j.out, err = os.OpenFile(j.path(dir), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return j, err
}

func (j *journal) full() bool {
	return len(j.keys) >= maxJournalKeys || j.keyBytes >= maxJournalKeyBytes || j.rows >= maxJournalRows
}

// write takes entries until the journal is full, and says how many. It does not sync: what the kernel has outlives
// the process. After an error the journal must be closed.
func (j *journal) write(entries []Entry) (int, error) {
	head := make([]byte, 0, 8*len(entries))
	n := 0
	for ; n < len(entries) && !j.full() && hourOf(entries[n].At) == j.start; n++ {
		e := entries[n]
		k := key{e.Addr, e.Host, e.Endpoint}
		hash := maphash.Comparable(j.seed, k)
		if number, known := j.keys[hash]; known {
			head = appendInts(head, number)
		} else {
			number = int64(len(j.keys))
			head = appendKey(appendInts(head, ^number), k)
			j.keys[hash] = number
			j.keyBytes += len(k.host) + len(k.endpoint)
		}
		head = appendInts(head, e.At.Unix()-j.start, int64(e.Status), int64(e.Bytes))
		j.rows++
	}
	written, err := j.out.Write(encodeFrame(j.id, j.start, head, nil))
	if err != nil {
		return 0, errors.Join(err, j.out.Truncate(j.size))
	}
	j.size += int64(written)
	return n, nil
}

func (j *journal) close() error {
	err := j.out.Close()
	if j.size == 0 {
		return errors.Join(err, os.Remove(j.out.Name()))
	}
	return err
}

// A builder gathers the rows of one key.
type builder struct {
	series
	last     row
	address  *row // the latest row of any key with the same address
	unsorted bool
}

func (b *builder) add(r row) {
	if r.at == b.address.at {
		r.turn = b.address.turn + 1
	}
	b.unsorted = b.unsorted || r.compare(b.last) < 0
	b.data, b.last, *b.address = appendRow(b.data, b.last, r), r, r
}

// readJournal gives the series that match, in key order. Rows whose key was in a damaged frame are lost with it.
func readJournal(s *source, f filter) ([]series, error) {
	builders := map[int64]*builder{}
	addresses := map[netip.Addr]*row{}
	for _, fr := range s.frames {
		head, err := s.readHead(fr)
		if err != nil {
			return nil, err
		}
		for d := (decoder{rest: head}); d.more(); {
			number := d.int()
			if number < 0 {
				number = ^number
				if k := d.key(); f.matchesKey(k) {
					if addresses[k.addr.Addr()] == nil {
						addresses[k.addr.Addr()] = new(row)
					}
					builders[number] = &builder{key: k, address: addresses[k.addr.Addr()]}
				}
			}
			r := row{at: fr.first + d.int(), status: d.int(), bytes: d.int()}
			if b := builders[number]; d.bad {
				s.damaged = true
			} else if b != nil {
				b.add(r)
			}
		}
	}
	all := make([]series, 0, len(builders))
	for _, b := range builders {
		if b.unsorted {
			b.sortRows()
		}
		if len(b.data) > 0 {
			all = append(all, b.series)
		}
	}
	slices.SortFunc(all, func(a, b series) int { return a.compare(b.key) })
	return all, nil
}
