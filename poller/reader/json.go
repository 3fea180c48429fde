package reader

import (
	"encoding/json"
	"strconv"
	"strings"
)

// text is a JSON value of any type as the server wrote it: a title may be a number, or not UTF-8.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] != '{' && data[0] != '[' {
		*t = text(token(data).text())
	}
	return nil
}

// decodeJSON takes a body of another shape for no status page at all.
func decodeJSON[T any](body []byte) (v T, err error) {
	if json.Unmarshal(body, &v) != nil {
		return v, ErrNotStatus
	}
	return v, nil
}

// items is about how many objects and elements of arrays body has, and 0 unless it begins as JSON.
func items(body []byte) (n int) {
	s := scanner{data: body}
	if c := s.peek(); c != '{' && c != '[' {
		return 0
	}
	for s.pos < len(body) {
		switch body[s.pos] {
		case '"':
			s.quoted()
			continue
		case '{', '}', ',':
			n++
		case ':': // a member, whose comma or brace is no item
			n--
		}
		s.pos++
	}
	return n
}

// dig follows a path such as "songs.0.title". A null on the way is an empty value; a missing key is not found.
func dig(body json.RawMessage, path string) (value string, found bool) {
	for key := range strings.SplitSeq(path, ".") {
		if string(body) == "null" {
			return "", true
		}
		if i, err := strconv.Atoi(key); err == nil {
			items, _ := decodeJSON[[]json.RawMessage](body)
			if i >= len(items) {
				return "", items != nil
			}
			body = items[i]
		} else if members, _ := decodeJSON[map[string]json.RawMessage](body); members[key] != nil {
			body = members[key]
		} else {
			return "", false
		}
	}
	t, _ := decodeJSON[text](body)
	return string(t), body[0] != '{' && body[0] != '['
}
