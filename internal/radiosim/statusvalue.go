package radiosim

import "strings"

// statusWriter writes JSON as Icecast's style sheet does: it guesses each value's type from its text.
type statusWriter struct{ strings.Builder }

func (b *statusWriter) field(key, text string) {
	b.WriteString(`"` + key + `":`)
	switch trimmed := strings.Trim(text, " \t\r\n"); {
	case trimmed == "":
		b.WriteString("null")
	case looksNumeric(trimmed) && (text[0] != '0' || text == "0"):
		b.WriteString(text)
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		b.WriteString(strings.ToLower(text))
	default:
		b.quote(text)
	}
	b.WriteByte(',')
}

// quote leaves other control bytes raw, which is not valid JSON.
func (b *statusWriter) quote(text string) {
	b.WriteByte('"')
	for i := range len(text) {
		if at := strings.IndexByte("\"\\\t\n\r", text[i]); at >= 0 {
			b.WriteByte('\\')
			b.WriteByte(`"\tnr`[at])
		} else {
			b.WriteByte(text[i])
		}
	}
	b.WriteByte('"')
}

// looksNumeric follows libxml2's number(), which takes more than JSON does: "-", "12.", ".5", "1e".
func looksNumeric(text string) bool {
	const digits = "0123456789"
	rest, negative := strings.CutPrefix(text, "-")
	if rest == "" {
		return negative
	}
	mantissa, exponent := rest, ""
	if at := strings.IndexAny(rest, "eE"); at >= 0 {
		mantissa, exponent = rest[:at], rest[at+1:]
	}
	if exponent != "" && (exponent[0] == '+' || exponent[0] == '-') {
		exponent = exponent[1:]
	}
	whole, fraction, point := strings.Cut(mantissa, ".")
	if whole == "" && fraction == "" && (point || !negative) {
		return false
	}
	return strings.Trim(whole, digits) == "" && strings.Trim(fraction, digits) == "" && strings.Trim(exponent, digits) == ""
}
