package optout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tuneping/tuneping/store"
)

// Limits of one call.
const (
	MaxTargets = 5000
	MaxNote    = 2000 // bytes
)

// Options says how targets are added.
type Options struct {
	Note string `json:"note,omitempty"`
	// Purge deletes the history of the stations covered, those that were out before included.
	Purge bool `json:"purge,omitempty"`
	// DryRun reports what would happen and changes nothing.
	DryRun bool `json:"dry_run,omitempty"`
}

// Added is the result of Add or Import.
type Added struct {
	Targets []Taken `json:"targets"`
	// Removed counts Stations, which were read until now.
	Removed  int        `json:"stations_removed"`
	Stations []Named    `json:"stations"`
	Purged   int        `json:"plays_purged"`
	NotTaken []NotTaken `json:"not_taken,omitempty"`
	DryRun   bool       `json:"dry_run,omitempty"`
}

// Taken says what one target was taken to mean.
type Taken struct {
	Given  string      `json:"given"`
	Scope  store.Scope `json:"scope"`
	Target string      `json:"target"`
	// Stations is how many it covers, whether or not they were out before.
	Stations int  `json:"stations"`
	Already  bool `json:"already_excluded"`
	// Remarks are sentences for the admin on what it does and does not cover.
	Remarks []string `json:"remarks,omitempty"`
}

// Add excludes targets as people paste them. One bad target changes nothing.
func (l *List) Add(targets []string, o Options) (Added, error) {
	f := File{}
	for _, t := range targets {
		f.Mentions = append(f.Mentions, Mention{Text: t})
	}
	return l.Import(f, o)
}

// Import excludes what ReadFile found: all of a list, and of an e-mail what covers a station that we list.
func (l *List) Import(f File, o Options) (Added, error) {
	switch {
	case len(f.Mentions) > MaxTargets:
		return Added{}, refusef(ErrTooMany, "there are %d targets and the limit is %d; split them", len(f.Mentions), MaxTargets)
	case len(o.Note) > MaxNote:
		return Added{}, refusef(ErrTooLong, "the note has %d bytes and the limit is %d", len(o.Note), MaxNote)
	}
	result := Added{Targets: []Taken{}, Stations: []Named{}, NotTaken: slices.Clone(f.Skipped), DryRun: o.DryRun}
	listed := map[string]bool{}
	for _, e := range l.store.Exclusions() {
		listed[e.Key()] = true
	}
	var meanings []meaning
	seen, now := map[string]bool{}, time.Now().UTC()
	for _, mention := range f.Mentions {
		m, err := l.resolve(mention.Text)
		if f.Mail {
			if reason := l.whyNotFromMail(mention, m, err); reason != "" {
				result.NotTaken = append(result.NotTaken, NotTaken{mention.Text, reason})
				continue
			}
		} else if err != nil {
			return Added{}, mention.locate(err)
		}
		e := &m.exclusion
		if seen[e.Key()] {
			continue
		}
		e.Cause, e.At, e.Note = store.CauseAdmin, now, cmp.Or(mention.Note, o.Note)
		e.Evidence = cmp.Or(f.Evidence, "the admin gave "+m.target.String())
		seen[e.Key()], meanings = true, append(meanings, m)
		result.Targets = append(result.Targets, Taken{
			Given: mention.Text, Scope: e.Scope, Target: e.Target, Stations: len(l.covered(e)), Already: listed[e.Key()],
		})
	}
	if len(meanings) == 0 {
		return result, nil
	}
	return result, l.apply(meanings, o, &result)
}

func (l *List) apply(meanings []meaning, o Options, result *Added) (err error) {
	var list []store.Exclusion
	var all, certain []*store.Exclusion
	for _, m := range meanings {
		// A guess can be lifted, but what it purged could not be brought back.
		if !m.widened {
			m.exclusion.Purged, certain = o.Purge, append(certain, &m.exclusion)
		}
		list, all = append(list, m.exclusion), append(all, &m.exclusion)
	}
	covered := l.covered(all...)
	going := numbers(covered)
	for i, m := range meanings {
		result.Targets[i].Remarks = l.remarks(m, result.Targets[i].Stations, going, o.Purge)
	}
	out := slices.DeleteFunc(covered, func(st *store.Station) bool { return !l.store.Shown(st.Num) })
	if !o.DryRun {
		if out, err = l.exclude(list...); err != nil {
			return fmt.Errorf("the opt-out could not be saved, so run the command again: %w", err)
		}
	}
	result.Removed, result.Stations = len(out), allNamed(out)
	if o.Purge && !o.DryRun {
		if result.Purged, err = l.store.Purge(l.store.Covered(certain...)); err != nil {
			return fmt.Errorf("the opt-out holds, but not all history was deleted, so run the command again: %w", err)
		}
	}
	return nil
}
