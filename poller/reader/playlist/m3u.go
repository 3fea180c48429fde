package playlist

import "strings"

func m3uEntries(text string) []Entry {
	var entries []Entry
	var next Entry
	for line, number := range lines(text) {
		switch {
		case hasPrefix(line, "#EXTINF:"):
			next.Name, next.Attributes = extinf(line[len("#EXTINF:"):])
		case hasPrefix(line, "#RADIOBROWSERUUID:"):
			next.ID = strings.TrimSpace(line[len("#RADIOBROWSERUUID:"):])
		case line[0] != '#':
			next.URL, next.Line = line, number
			entries = append(entries, next)
			next = Entry{}
		}
	}
	return entries
}

// extinf reads `-1 key="a, b" key="c",Name`. Both a value and the name may hold commas.
func extinf(info string) (name string, attributes map[string]string) {
	for {
		before, after, found := strings.Cut(info, `="`)
		value, rest, closed := strings.Cut(after, `"`)
		if !found || !closed || strings.Contains(before, ",") {
			_, name, _ = strings.Cut(info, ",")
			return strings.TrimSpace(name), attributes
		}
		if attributes == nil {
			attributes = map[string]string{}
		}
		attributes[strings.ToLower(before[strings.LastIndexAny(before, " \t")+1:])] = value
		info = rest
	}
}
