package wishlist

import (
	"hash/maphash"
	"regexp"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/search/fold"
)

// A wish matches a play when they share a key. Keys are whole names, so "Queen" is not "Queens of the Stone Age",
// and a play costs a few look-ups however many wishes there are.
const (
	songKey   = "s"
	artistKey = "a"
	textKey   = "t"
	// maxCredited artists of a credit each stand for it.
	maxCredited = 8
)

var dash = regexp.MustCompile(` [-–—]+ `)

// keys begins with the one that says which wish it is.
func (w *Wish) keys() []string {
	switch w.Kind {
	case KindTrack:
		return songKeys(w.Artist, w.Title)
	case KindArtist:
		return []string{artistKey + fold.Identify(w.Artist, "").ArtistKey}
	}
	if cut := dash.FindStringIndex(w.Text); cut != nil {
		left, right := w.Text[:cut[0]], w.Text[cut[1]:]
		return slices.Concat(songKeys(left, right), songKeys(right, left), []string{textKey + loose(w.Text)})
	}
	return []string{textKey + loose(w.Text), artistKey + fold.Identify(w.Text, "").ArtistKey}
}

func credited(song fold.Song) []string {
	keys := slices.DeleteFunc(fold.Artists(song.Artist), func(key string) bool { return key == song.ArtistKey })
	return append([]string{song.ArtistKey}, keys[:min(len(keys), maxCredited)]...)
}

// songKeys pairs the title with everyone credited, since stations differ in whom they name.
func songKeys(artist, title string) (keys []string) {
	song := fold.Identify(artist, title)
	for _, key := range credited(song) {
		keys = append(keys, songKey+key+"\n"+song.NameKey)
	}
	return keys
}

// loose is the key of typed words that may be an artist, a title or both, in which no separator tells them apart.
func loose(text string) string {
	words := strings.Fields(text)
	kept := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return slices.Contains([]string{"the", "and", "n", "&", "+", "by", "x", "feat", "ft", "featuring"}, strings.ToLower(strings.Trim(word, "'’.,(")))
	})
	if len(kept) == 0 {
		kept = words
	}
	return squeeze(fold.Identify("", strings.Join(kept, " ")).NameKey)
}

func squeeze(key string) string { return strings.ReplaceAll(key, " ", "") }

// playKeys are those of every wish that a song answers.
func playKeys(artist, title string) []string {
	song := fold.Identify(artist, title)
	keys, name := songKeys(artist, title), loose(song.Name)
	names := []string{loose(song.Lead), loose(song.Artist)}
	for _, key := range credited(song) {
		keys, names = append(keys, artistKey+key), append(names, squeeze(key))
	}
	slices.Sort(names)
	for _, who := range slices.Compact(names) {
		keys = append(keys, textKey+who+name, textKey+name+who)
	}
	if guests := strings.TrimPrefix(song.Artist, song.Lead); guests != "" {
		keys = append(keys, textKey+loose(song.Lead)+name+loose(guests))
	}
	return append(keys, textKey+name)
}

func (w *Wish) matcher() func(artist, title string) bool {
	keys := w.keys()
	return func(artist, title string) bool {
		return slices.ContainsFunc(playKeys(artist, title), func(key string) bool { return slices.Contains(keys, key) })
	}
}

// index finds wishes by their keys, which it keeps as hashes.
type index struct {
	seed   maphash.Seed
	wishes map[uint64][]*wish
}

func newIndex() index { return index{maphash.MakeSeed(), map[uint64][]*wish{}} }

func (x index) add(w *wish) {
	for _, key := range w.keys() {
		h := maphash.String(x.seed, key)
		x.wishes[h] = append(x.wishes[h], w)
	}
}

func (x index) remove(w *wish) {
	for _, key := range w.keys() {
		h := maphash.String(x.seed, key)
		if x.wishes[h] = slices.DeleteFunc(x.wishes[h], func(other *wish) bool { return other == w }); len(x.wishes[h]) == 0 {
			delete(x.wishes, h)
		}
	}
}

// find may give a wish more than once.
func (x index) find(keys []string, visit func(*wish)) {
	for _, key := range keys {
		for _, w := range x.wishes[maphash.String(x.seed, key)] {
			visit(w)
		}
	}
}
