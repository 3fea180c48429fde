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
