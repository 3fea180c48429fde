package store

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// loose is a song whose keys ignore case, accents, punctuation and guests.
func loose(text string) Title {
	t := song(text)
	t.Lead, _, _ = strings.Cut(t.Artist, " feat. ")
	key := func(s string) string {
		return strings.Map(func(r rune) rune {
			if !unicode.IsLetter(r) {
				return -1
			}
			return unicode.ToLower(r)
		}, norm.NFD.String(s))
	}
	t.ArtistKey, t.NameKey = key(t.Lead), key(t.Name)
	return t
}

func TestATrackIsShownInItsBestSpelling(t *testing.T) {
	for _, c := range []struct{ heard, want string }{
		{"50×MIRA VOSS - LOW TIDE|Mira Voss - Low Tide|50×mira voss - low tide", "Mira Voss - Low Tide"},
		{"MIRA VOSS - Low Tide|Mira Voss - LOW TIDE", "Mira Voss - Low Tide"},
		{"9×Brume - Cafe Vide|Brüme - Café Vide|9×Brume - Cafe Vide", "Brüme - Café Vide"},
		{"Brùme - Kiln|3×Brüme - Kiln", "Brüme - Kiln"},
		{"Oska - Dont Go|Oska - Don't Go", "Oska - Don't Go"},
		{"Abba - Kiln|3×ABBA - Kiln", "ABBA - Kiln"},
		{"Oska - Kiln|3×OSKA - KILN", "Oska - Kiln"},
		{"Oska - Kiln|Oska feat. Wren - Kiln", "Oska feat. Wren - Kiln"},
		{"Oska feat. Wren - Kiln|9×Oska - Kiln", "Oska - Kiln"},
	} {
		for _, oneBatch := range []bool{false, true} {
			f, second := newFixture(t), 0
			st := f.add("a", "http://a.example/")
			for heard := range strings.SplitSeq(c.heard, "|") {
				times := 1
				if n, text, found := strings.Cut(heard, "×"); found {
					_, _ = fmt.Sscan(n, &times)
					heard = text
				}
				for range times {
					for _, title := range []Title{loose(heard), song("ident")} {
						second++
						f.Record(Reading{Station: st.Num, At: t0().Add(time.Duration(second) * time.Second), Title: title})
					}
					if !oneBatch {
						f.check(f.Flush())
					}
				}
			}
			f.restart()
			tracks, err := f.UnfilteredTracks(1, 9)
			f.check(err)
			if len(tracks) != 1 || tracks[0].Artist+" - "+tracks[0].Name != c.want {
				t.Errorf("%s gave %+v, want %s", c.heard, tracks[0], c.want)
			}
		}
	}
}

func TestMatchesLastAndTheirSpellingStays(t *testing.T) {
	f := newFixture(t)
	st := f.add("a", "http://a.example/")
	for i, text := range []string{"A - Rare", "OSKA - KILN", "A - Rare too", "OSKA - KILN", "B - Missed"} {
		f.hear(st, i, text)
	}
	toLookUp := func(missedBefore time.Time) (names string) {
		tracks, err := f.TracksToLookUp(9, missedBefore)
		f.check(err)
		for _, track := range tracks {
			names += track.Name + ","
		}
		return names
	}
	expect(t, "at first", toLookUp(time.Now()), "KILN,Rare,Rare too,Missed,")
	const mbid = "0b8e6d3c-1111-4222-8333-444455556666"
	f.check(f.PutMatches([]Match{{Track: 4}, {Track: 2, MBID: mbid, Artist: "oska", Name: "kiln"}, {Track: 2}}))
	f.hear(st, 9, "Oska - Kiln")
	f.crash()
	track, _ := f.track("Oska - Kiln")
	expect(t, "the match", fmt.Sprint(track.MBID, track.Artist, track.Name), mbid+"oskakiln")
	expect(t, "then", toLookUp(time.Now()), "Rare,Rare too,")
	expect(t, "later", toLookUp(time.Now().AddDate(0, 0, 1)), "Rare,Rare too,Missed,")
	expect(t, "counts", fmt.Sprint(f.MatchCounts()), "1 1")
	respelled, err := f.Respelled(0, f.LastRespelling())
	f.check(err)
	expect(t, "respelled", len(respelled), 1)
}

func TestAClockInASongsTitleMakesNoNewPlay(t *testing.T) {
	f := newFixture(t)
	st := f.add("a", "http://a.example/")
	for i, text := range []string{"A - B 10:01", "A - B 10:02", "A - C 10:03"} {
		f.Record(Reading{Station: st.Num, At: t0().Add(time.Duration(i) * time.Minute), Title: loose(text)})
	}
	f.hear(st, 200, "A - Part 1")
	f.hear(st, 300, "A - Part 2")
	expect(t, "history", f.history(st), "a A - Part 2 300-300, a A - Part 1 200-200, a A - C 10:03 120-120, a A - B 10:01 0-60")
}

func TestTheFeedOutlivesSealsAndCrashes(t *testing.T) {
	f := newFixture(t)
	a, twin, gone := f.add("a", "http://a.example/"), f.add("twin", "http://a.example/"), f.add("gone", "http://gone.example/")
	more := f.MorePlays()
	f.hear(a, 1, "A - One")
	<-more
	f.hear(gone, 2, "A - Hidden")
	f.hear(twin, 3, "A - One")
	f.check(f.Seal(t0().Add(2 * time.Hour)))
	f.hear(a, 4, "A - Two")
	_, err := f.Purge(f.exclude(ScopeHost, "gone.example"))
	f.check(err)
	f.hear(a, 5, "A - Three")
	f.crash()
	var got []string
	for seq := uint64(0); seq < f.Seq(); {
		var plays []Play
		plays, seq, err = f.PlaysAfter(seq, 1)
		f.check(err)
		for _, p := range plays {
			got = append(got, fmt.Sprint(p.Seq, p.Text, p.Duplicate))
		}
	}
	expect(t, "the feed", strings.Join(got, ","), "1A - Onefalse,3A - Onetrue,4A - Twofalse,5A - Threefalse")
}
