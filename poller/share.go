package poller

import (
	"hash/crc64"
	"slices"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// places finds the streams whose URLs lead to one place, through redirects and playlists. Each entry heads a list.
type places map[uint64]*stream

// placeOf is a checksum, since the URL may hold a token that must not be stored.
func placeOf(u streamurl.URL) uint64 {
	return crc64.Checksum([]byte(u.String()), crc64.MakeTable(crc64.ISO))
}

func (ps places) join(s *stream) {
	if s.Place != 0 {
		s.sibling, ps[s.Place] = ps[s.Place], s
	}
}

func (ps places) leave(s *stream) {
	for o := ps[s.Place]; o != nil; o = o.sibling {
		if o.sibling == s {
			o.sibling = s.sibling
		}
	}
	if ps[s.Place] == s {
		if ps[s.Place] = s.sibling; s.sibling == nil {
			delete(ps, s.Place)
		}
	}
}

func (ps places) move(s *stream, to streamurl.URL) {
	if place := placeOf(to); place != s.Place {
		ps.leave(s)
		s.Place = place
		ps.join(s)
	}
}

func (s *stream) readInStream() bool {
	return s.Taken && !s.Trusted && !s.NoTitles && s.answering() && s.Health.State == store.StateOK
}

// share makes the read of s serve every stream that leads to the same place. They take turns at it, so that each
// one's own URL is still asked, and a URL that fails or leads elsewhere drops out by itself.
func (p *Poller) share(s *stream) {
	if p.places[s.Place] == s && s.sibling == nil || !s.readInStream() {
		return
	}
	var others []*stream
	now := time.Now()
	interval := s.interval(now)
	for o := p.places[s.Place]; o != nil; o = o.sibling {
		if o != s && o.readInStream() {
			o.notice(s.heard.Raw, s.heard.Ad, s.heard.Method)
			others, interval = append(others, o), min(interval, o.interval(now))
		}
	}
	slices.SortStableFunc(others, func(a, b *stream) int { return a.LastRead.Compare(b.LastRead) })
	turn := s.LastRead
	for _, o := range others {
		p.record(o, s.heard.Method, interval)
		turn = p.after(turn, interval)
		o.Due = earlier(turn, o.LastRead.Add(policy.Before(policy.StreamCheck, p.chance())))
		p.planStream(o)
	}
	if others != nil {
		s.Due = earlier(p.after(turn, interval), s.LastRead.Add(policy.Before(policy.StreamCheck, p.chance())))
	}
}
