package connlog

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
)

// MaxHourly is the most totals that Hourly gathers. The whole directory makes 33 million in 30 days.
const MaxHourly = 500_000

// Total sums the connections to one endpoint in one hour.
type Total struct {
	Hour           time.Time
	Addr           netip.AddrPort
	Host, Endpoint string
	Connections    int
	Failures       int // no answer, or a status of 400 or more
	Bytes          int64
}

// Hourly gathers Totals. Past MaxHourly it stops, and gives the oldest with an error.
func (l *Log) Hourly(q Query) ([]Total, error) {
	var all []Total
	var tooMany error
	err := l.Totals(q, func(t Total) bool {
		if len(all) == MaxHourly {
			tooMany = fmt.Errorf("connection log: there are more than %d hourly totals; ask for one host or a shorter time", MaxHourly)
			return false
		}
		all = append(all, t)
		return true
	})
	return all, errors.Join(tooMany, err)
}

// Totals yields the hourly totals that q picks, from the hour of q.Since to the running one, until yield returns false.
// They come by hour, address, host and endpoint. An error may follow a partial answer: see ErrDamaged.
func (l *Log) Totals(q Query, yield func(Total) bool) error {
	since := max(hourOf(q.Since), (oldestKept(policy.KeepHourlyTotals)+hour-1)/hour*hour)
	return l.eachDay(totalsKind, q.Host, since, func(parts []part) bool {
		for len(parts) > 0 {
			start, sums := parts[0].hour(), map[key]*Total{}
			for ; len(parts) > 0 && parts[0].hour() == start; parts = parts[1:] {
				for _, s := range parts[0].read() {
					t := sums[s.key]
					if t == nil {
						t = &Total{Hour: time.Unix(start, 0).UTC(), Addr: s.addr, Host: s.host, Endpoint: s.endpoint}
						sums[s.key] = t
					}
					d := decoder{rest: s.data}
					t.Connections += int(d.int())
					t.Failures += int(d.int())
					t.Bytes += d.int()
				}
			}
			for _, k := range slices.SortedFunc(maps.Keys(sums), key.compare) {
				if !yield(*sums[k]) {
					return false
				}
			}
		}
		return true
	})
}
