package robots

import "strings"

// The work that one Check may do, counted roughly in steps of a regular expression. Only a file built to waste
// time uses it up. From then on a Disallow that may match is obeyed, and an Allow that may match is not trusted.
const (
	workLimit   = 1 << 20
	compileWork = 64 // for each byte of a pattern
)

// A search tests rules against one target.
type search struct {
	spelled, loose string
	work           int64
}

func newSearch(target string) search {
	if !strings.HasPrefix(target, "/") {
		target = "/" + target
	}
	return search{spelled: normal(target, form{}), loose: normal(target, form{loose: true})}
}

func (s *search) matches(r *rule) bool {
	return s.test(r, s.spelled) || !r.allow && s.loose != s.spelled && s.test(r, s.loose)
}

func (s *search) test(r *rule, target string) bool {
	start, rest, wild := strings.Cut(strings.TrimSuffix(r.pattern, "$"), "*")
	if !strings.HasPrefix(target, start) {
		return false
	}
	if wild {
		// Most rules fail here, at far less cost than in a regular expression.
		for piece := range strings.SplitSeq(rest, "*") {
			if !s.afford(1+len(target)/16, 1) {
				return !r.allow
			}
			if !strings.Contains(target, piece) {
				return false
			}
		}
		if !s.afford(len(target), len(rest)) {
			return !r.allow
		}
	}
	matcher := r.matcher
	if matcher == nil && s.afford(compileWork, len(r.pattern)) {
		matcher = newMatcher(r.pattern)
	}
	if matcher == nil {
		return !r.allow
	}
	return !matcher.Test(anchor + target)
}

func (s *search) afford(work, times int) bool {
	total := s.work + int64(work)*int64(times)
	if total > workLimit {
		return false
	}
	s.work = total
	return true
}
