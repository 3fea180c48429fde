package connlog

import (
	"cmp"
	"container/heap"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
)

// Entries yields the connections that q picks, oldest first, until yield returns false. Within a second, those to one
// address come in the order added. It holds about an hour of them in memory, packed, and no lock while it yields.
// An error may follow a partial answer: see ErrDamaged.
func (l *Log) Entries(q Query, yield func(Entry) bool) error {
	since := max(q.Since.Unix(), oldestKept(policy.KeepConnections))
	return l.eachDay(entriesKind, q.Host, since, func(parts []part) bool {
		var open cursors
		for count := 0; len(parts) > 0 || len(open) > 0; {
			// A part is read only when the merge reaches its time.
			if len(parts) > 0 && (len(open) == 0 || parts[0].first <= open[0].at) {
				for _, s := range parts[0].read() {
					c := &cursor{key: s.key, rows: decoder{rest: s.data}, order: count}
					if count++; c.next() {
						heap.Push(&open, c)
					}
				}
				parts = parts[1:]
				continue
			}
			c := open[0]
			if c.at >= since && !yield(Entry{time.Unix(c.at, 0).UTC(), c.addr, c.host, c.endpoint, int(c.status), int(c.bytes)}) {
				return false
			}
			if c.next() {
				heap.Fix(&open, 0)
			} else {
				heap.Pop(&open)
			}
		}
		return true
	})
}

// A cursor stands on one row of a series.
type cursor struct {
	row
	order int
	key
	rows decoder
}

func (c *cursor) next() bool {
	if !c.rows.more() {
		return false
	}
	c.row = c.rows.row(c.row)
	return !c.rows.bad
}

// cursors is a heap with the oldest row on top.
type cursors []*cursor

func (h cursors) Len() int      { return len(h) }
func (h cursors) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h cursors) Less(i, j int) bool {
	return cmp.Or(h[i].row.compare(h[j].row), cmp.Compare(h[i].order, h[j].order)) < 0
}

func (h *cursors) Push(c any) { *h = append(*h, c.(*cursor)) }

func (h *cursors) Pop() any {
	last := len(*h) - 1
	c := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return c
}
