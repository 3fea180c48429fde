package poller

import (
	"hash/crc32"
	"slices"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/reader"
	"github.com/tuneping/tuneping/store/streamurl"
)

// firstLookDelay lets the other streams of a server join before its page is first read.
const firstLookDelay = 2 * time.Second

// miss is a status page that was of no use to a stream.
type miss struct {
	Page  uint32 `json:"page,omitempty"` // a checksum of its URL
	Until uint32 `json:"until,omitempty"`
}

func missOf(page streamurl.URL, until time.Time) miss {
	return miss{crc32.ChecksumIEEE([]byte(page.String())), uint32(until.Unix()) + 1}
}

// candidates are the pages that may list a stream, the likeliest first.
func candidates(preferred streamurl.URL, heard *hearing) (pages []streamurl.URL) {
	if !preferred.IsZero() {
		pages = append(pages, preferred)
	}
	if heard.way != nil {
		pages = append(pages, reader.Guess(heard.way, heard.software, heard.Method)...)
	}
	return pages[:min(len(pages), policy.MaxDiscoveryURLs)]
}

// consultPage follows a stream read. It has the stream's page, or the next candidate, compared with what was heard.
func (p *Poller) consultPage(s *stream) {
	if !s.Taken || s.page == nil && !p.joinPage(s) {
		return
	}
	if s.Trusted && s.listed != nil && s.agrees() {
		s.unjudged, s.Disagreements = false, 0
		return
	}
	if s.unjudged = true; !s.Trusted {
		s.PageDue = later(time.Now().Add(firstLookDelay), s.page.Free)
		p.wakePage(s.page, s)
	}
}

func (p *Poller) joinPage(s *stream) bool {
	now := time.Now()
	if !slices.ContainsFunc(s.Misses[:], func(m miss) bool { return int64(m.Until) <= now.Unix() }) {
		return false
	}
	for _, u := range candidates(s.preferred(), &s.heard) {
		if slices.ContainsFunc(s.Misses[:], func(m miss) bool { return int64(m.Until) > now.Unix() && m.Page == missOf(u, now).Page }) {
			continue
		}
		pg, err := p.pageAt(u)
		if err != nil {
			continue
		}
		if s.retryPages && u == s.preferred() {
			pg.MissingUntil = time.Time{}
		}
		if pg.MissingUntil.After(now) {
			p.planPage(pg)
			continue
		}
		mount := s.Final
		if mount.IsZero() {
			mount = s.url()
		}
		s.page, s.Mount, s.retryPages = pg, reader.MountAt(u, mount), false
		pg.members = append(pg.members, s)
		return true
	}
	return false
}

// agrees reports whether the page's entry is about the stream that we heard. Without proof either way,
// the page stays as it is trusted.
func (s *stream) agrees() bool {
	v := compare(&s.heard, s.listed, &s.page.endpoint, s.Mount)
	return s.onPreferredPage() || v == agrees || v == unproven && s.Trusted
}

// judge compares the page's fresh entry with the last stream read. The song may have changed in between,
// so one difference proves nothing.
func (p *Poller) judge(s *stream) {
	s.unjudged = false
	if s.agrees() {
		s.Trusted, s.Disagreements = true, 0
	} else if s.Disagreements++; s.Disagreements >= policy.MaxDisagreements {
		p.rejectPage(s)
	}
	if s.Trusted && s.Failures == 0 {
		p.nextRead(s)
		p.planStream(s)
	}
}

// distrust sends a stream back to in-stream reads, the first of them not before notBefore.
// Its page stays on trial.
func (p *Poller) distrust(s *stream, notBefore time.Time) {
	if s.Trusted {
		now := time.Now()
		s.Trusted, s.Health.Source = false, ""
		// Failed checks while the page had titles were no time of failure.
		s.Failures = 0
		s.Due = later(notBefore, s.LastRead.Add(s.interval(now)))
		p.planStream(s)
	}
	s.unjudged, s.listed = false, nil
}

// rejectPage remembers that the page is of no use to this stream, and tries the next.
func (p *Poller) rejectPage(s *stream) {
	now := time.Now()
	oldest := 0
	for i, m := range s.Misses {
		if m.Until < s.Misses[oldest].Until {
			oldest = i
		}
	}
	s.Misses[oldest] = missOf(s.page.url, now.Add(policy.MissMemory))
	wasTrusted := s.Trusted
	p.distrust(s, now)
	p.leavePage(s)
	if !wasTrusted {
		p.consultPage(s)
	}
}

func (p *Poller) leavePage(s *stream) {
	if pg := s.page; pg != nil {
		pg.members = without(pg.members, s)
		if len(pg.members) == 0 {
			p.planPage(pg)
		}
	}
	s.page, s.Mount, s.MountID, s.listed = nil, "", 0, nil
	s.Trusted, s.Pinned, s.unjudged, s.Disagreements, s.Health.Source = false, false, false, 0, ""
}
