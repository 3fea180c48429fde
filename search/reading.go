package search

import (
	"slices"
	"strings"

	"github.com/tuneping/tuneping/search/fold"
)

const (
	// maxJoinable is the most words of a query in which a space may be a mistake. Each space costs a search.
	maxJoinable = 6
	// maxEditable is the most words of a query from which some may be left out.
	maxEditable = 24
	// maxAside is the most words of a guest's name, or of a note such as "2011 digital remaster".
	maxAside = 5
)

// round is queries whose finds make one answer.
type round []*query

// reading is the ways to read what was typed.
type reading struct {
	plain round
	songs round // without a note or a guest, which only a song has
	slips round
	// The rest are tried in turn, until something is found.
	respaced, editedSlips, loose, typos round
}

// forSongs gives rounds of which the first that finds anything is the answer.
func (r reading) forSongs() []round {
	return nonEmpty(slices.Concat(r.plain, r.songs, r.slips), slices.Concat(r.respaced, r.editedSlips), r.loose, r.typos)
}

// forNames forgives no typo while anything is found without.
func (r reading) forNames() []round {
	return nonEmpty(r.plain, r.respaced, r.loose, slices.Concat(r.slips, r.editedSlips, r.typos))
}

func nonEmpty(rounds ...round) []round {
	return slices.DeleteFunc(rounds, func(r round) bool { return len(r) == 0 })
}

func (r *round) add(queries ...*query) {
	for _, q := range queries {
		if q != nil && !slices.ContainsFunc(*r, q.sameAs) {
			*r = append(*r, q)
		}
	}
}

func interpret(typed string) (r reading) {
	words := wordsOf(typed)
	if len(words) == 0 {
		return r
	}
	literal := wording{words: words}
	r.plain.add(literal.query(reachWords))
	r.slips.add(literal.slip())
	r.typos.add(literal.withTypos())
	for i := 1; i < len(words) && len(words) <= maxJoinable; i++ {
		if !isUnspaced(words[i-1]) && !isUnspaced(words[i]) {
			r.respaced.add(wording{words: slices.Concat(words[:i-1], []string{words[i-1] + words[i]}, words[i+1:])}.query(reachWords))
		}
	}
	if len(words) > maxEditable {
		return r
	}
	if core := literal.withoutFillers(); core.edited {
		r.plain.add(core.query(reachAnchored))
		r.editedSlips.add(core.slip())
		r.loose.add(core.query(reachWords))
		r.typos.add(core.withTypos())
	}
	r.asStored(typed, literal)
	r.leaveOutGuests(literal)
	r.leaveOutNote(literal)
	return r
}

// asStored does to the text what is done to a title, which helps most where one was pasted.
func (r *reading) asStored(typed string, literal wording) {
	var words []string
	for field := range strings.FieldsSeq(typed) {
		if key := fold.Key(field); announcesGuest(key) {
			words = append(words, "feat")
		} else if key != "-" {
			words = append(words, splitWords(key)...) // with symbols that stand alone, such as the name "÷"
		}
	}
	if len(words) > 0 && !slices.Equal(words, literal.words) {
		r.songs.add(wording{words: words}.query(reachWhole))
	}
	if words = wordsOf(fold.Identify("a", typed).Name); len(words) > 0 && len(words) < len(literal.words) {
		bare := wording{words, true, true}.withoutFillers()
		r.songs.add(bare.query(reachNamed))
		r.editedSlips.add(bare.slip())
	}
}

// leaveOutGuests tries each end for the names after "feat", since nothing says where they stop.
func (r *reading) leaveOutGuests(from wording) {
	at := 1 + slices.IndexFunc(from.words[1:], announcesGuest)
	if at == 0 {
		return
	}
	for end := at + 2; end < len(from.words) && end <= at+1+maxAside; end++ {
		r.songs.add(from.without(at, end).withoutFillers().query(reachWhole))
	}
	r.songs.add(from.without(at, len(from.words)).withoutFillers().query(reachNamed))
}

// leaveOutNote tries each start for the last note such as "radio edit", since "Dirty" and "1999" are names too.
func (r *reading) leaveOutNote(from wording) {
	for end, found := len(from.words), false; end > 1 && !found; end-- {
		for start := end - 1; start >= max(1, end-maxAside); start-- {
			note := from.words[start:end]
			if !isNote(note) {
				continue
			}
			found = true
			bare := from.without(start, end)
			r.leaveOutGuests(bare)
			if bare = bare.withoutFillers(); len(note) == 1 && !strings.HasPrefix(note[0], "remaster") {
				r.songs.add(bare.query(reachWhole)) // the word may well be meant, as in "queen radio"
				continue
			}
			r.songs.add(bare.query(reachNamed))
			r.editedSlips.add(bare.slip())
			r.loose.add(bare.query(reachWords))
		}
	}
}

// interpretOrAll reads blank text as one query without words, which matches everything alike.
func interpretOrAll(typed string) reading {
	if strings.TrimSpace(typed) == "" {
		return reading{plain: round{{}}}
	}
	return interpret(typed)
}

func (from wording) without(start, end int) wording {
	return wording{slices.Concat(from.words[:start], from.words[end:]), true, from.finished || end == len(from.words)}
}

func (from wording) withoutFillers() wording {
	words := withoutFillers(from.words)
	return wording{words, from.edited || len(words) < len(from.words), from.finished}
}

// isNote reports whether a track's name loses these words.
func isNote(words []string) bool {
	song := fold.Identify("a", "b ("+strings.Join(words, " ")+")")
	return song.Artist == "a" && song.NameKey == "b"
}
