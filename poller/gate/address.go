package gate

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tuneping/tuneping/poller/policy"
)

// linger keeps a slot taken a moment after its connection closed, so that the server has seen the old
// connection go before the new one comes.
const linger = 50 * time.Millisecond

// addressRecord is what is stored about an address.
type addressRecord struct {
	Answering      bool      `json:"answering,omitempty"`
	Timeouts       int       `json:"timeouts,omitempty"`
	TimingOutSince time.Time `json:"timing_out_since,omitzero"`
	PausedUntil    time.Time `json:"paused_until,omitzero"`
}

// Times makes it a store.Timed.
func (r *addressRecord) Times() []*time.Time { return []*time.Time{&r.TimingOutSince, &r.PausedUntil} }

type address struct {
	addressRecord
	addr  netip.Addr
	slots *semaphore.Weighted // first come, first served
	used  time.Time
}

func (g *Gate) loadAddresses() error {
	rows, err := g.addressRows.All()
	for key, row := range rows {
		if addr, err := netip.ParseAddr(key); err == nil {
			g.address(addr).addressRecord = row
		}
	}
	return err
}

func (g *Gate) address(addr netip.Addr) *address {
	g.mu.Lock()
	defer g.mu.Unlock()
	a := g.addresses[addr]
	if a == nil {
		a = &address{addr: addr, slots: semaphore.NewWeighted(policy.ConnectionsPerAddress)}
		g.addresses[addr] = a
	}
	a.used = time.Now()
	return a
}

func (g *Gate) setAddress(a *address, record addressRecord) {
	if a.addressRecord != record {
		a.addressRecord = record
		g.addressRows.Put(a.addr.String(), record)
	}
}

// takeSlot waits its turn for one of the address's connections, as long as the trip's patience lasts.
func (t *trip) takeSlot(ctx context.Context, a *address) error {
	if a.slots.TryAcquire(1) {
		return nil
	}
	start := time.Now()
	patience, cancel := context.WithTimeout(ctx, t.Patience)
	defer cancel()
	err := a.slots.Acquire(patience, 1)
	if waited := time.Since(start); waited >= t.out.Waited || err != nil {
		t.out.Crowded, t.out.Waited = a.addr, waited
	}
	if err != nil {
		return ErrCrowded
	}
	return nil
}

func (a *address) giveSlotBack(connected bool) {
	if connected {
		time.AfterFunc(linger, func() { a.slots.Release(1) })
	} else {
		a.slots.Release(1)
	}
}

// noteAnswer pauses an address that was answering and now only times out, which is how a firewall block looks.
func (g *Gate) noteAnswer(a *address, host string, answered, timeout bool) {
	if timeout && g.Offline() {
		return
	}
	now := time.Now()
	g.mu.Lock()
	record := a.addressRecord
	pause := false
	switch {
	case answered:
		record = addressRecord{Answering: true, PausedUntil: record.PausedUntil}
	case !record.Answering:
	case !timeout:
		record.Timeouts = 0
	default:
		if record.Timeouts++; record.Timeouts == 1 {
			record.TimingOutSince = now
		}
		if pause = record.Timeouts >= policy.TimeoutsBeforePause; pause {
			record.Answering, record.PausedUntil = false, now.Add(policy.AddressPause)
		}
	}
	g.setAddress(a, record)
	g.mu.Unlock()
	if pause {
		g.Alerts.Alert("address-paused", fmt.Sprintf("%s (%s) timed out %d times in a row and is paused until %s. It may be blocking us.",
			a.addr, host, policy.TimeoutsBeforePause, record.PausedUntil.UTC().Format(time.RFC3339)))
	}
}
