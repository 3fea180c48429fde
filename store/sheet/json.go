package sheet

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
)

var lenientJSON = json.JoinOptions(json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// LenientJSON matches names as headings are matched, whatever their case and underscores.
func LenientJSON() json.Options { return lenientJSON }
