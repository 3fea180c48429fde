package playlist

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

func isPLSLine(line string) bool {
	key, _, _, ok := plsField(line)
	return ok && key == "file" || hasPrefix(line, "[playlist]")
}

// plsField reads "File12 = value".
func plsField(line string) (key string, index int, value string, ok bool) {
	name, value, found := strings.Cut(line, "=")
	name = strings.TrimSpace(name)
	key = strings.TrimRight(name, "0123456789")
	if !found || key == name {
		return "", 0, "", false
	}
	index, err := strconv.Atoi(name[len(key):])
	return strings.ToLower(key), index, strings.TrimSpace(value), err == nil
}

func plsEntries(text string) []Entry {
	type numbered struct {
		Entry
		list, index int
	}
	var found []numbered
	list := 0           // counts the playlists in a file made by joining several
	at := map[int]int{} // where in found each index of this list is
	for line, number := range lines(text) {
		if hasPrefix(line, "[playlist]") {
			list, at = list+1, map[int]int{}
		}
		key, index, value, ok := plsField(line)
		if !ok || key != "file" && key != "title" {
			continue
		}
		// An entry copied by hand may repeat an index.
		i, seen := at[index]
		if !seen || key == "file" && found[i].URL != "" || key == "title" && found[i].Name != "" {
			i, at[index] = len(found), len(found)
			found = append(found, numbered{list: list, index: index})
		}
		if key == "file" {
			found[i].URL, found[i].Line = value, number
		} else {
			found[i].Name = value
		}
	}
	slices.SortStableFunc(found, func(a, b numbered) int { return cmp.Or(a.list-b.list, cmp.Compare(a.index, b.index)) })
	var entries []Entry
	for _, f := range found {
		if f.URL != "" {
			entries = append(entries, f.Entry)
		}
	}
	return entries
}
