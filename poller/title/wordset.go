package title

import (
	"strings"

	"github.com/tuneping/tuneping/search/fold"
)

// words is a set of folded words.
type words map[string]bool

func wordSet(list string) words {
	set := words{}
	for word := range strings.FieldsSeq(list) {
		set[fold.Key(word)] = true
	}
	return set
}

func (set words) inKey(key string) bool {
	for word := range strings.SplitSeq(key, " ") {
		if set[word] {
			return true
		}
	}
	return false
}

func lastWord(key string) string { return key[strings.LastIndexByte(key, ' ')+1:] }

func wordCount(key string) int { return strings.Count(key, " ") + 1 }

var songWords = wordSet(`i im you your youre me my we it its is be dont cant to in on for this that what love christmas
	remix mix ich du dich mich nicht je moi toi pas que te mi tu amor eu nao я ты не`)

// ReadsAsSong looks for words that songs have and the names of artists seldom do.
func ReadsAsSong(text string) bool { return songWords.inKey(fold.Key(text)) }
