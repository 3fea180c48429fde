package optout

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"unicode"
	"uuid"

	"github.com/tuneping/tuneping/store/streamurl"
)

// Why a target or a request is refused. The errors returned wrap these, and say what to do.
var (
	ErrBadHost      = errors.New("not a host, an address, a URL or a station id")
	ErrPublicSuffix = errors.New("a public suffix")
	ErrTooLong      = errors.New("too long")
	ErrTooMany      = errors.New("too many")
	ErrNotExcluded  = errors.New("not on the exclusion list")
	ErrNoRequest    = errors.New("no such request")
)

// refused is a sentinel with a message of its own.
type refused struct {
	kind    error
	message string
}

func (r *refused) Error() string { return r.message }
func (r *refused) Unwrap() error { return r.kind }

func refusef(kind error, format string, args ...any) error {
	return &refused{kind, fmt.Sprintf(format, args...)}
}

// IsBadInput reports whether err is about what was given, and not a failure of the store.
func IsBadInput(err error) bool {
	_, ok := errors.AsType[*refused](err)
	return ok
}

// Target is what somebody pasted, in canonical form: a station id, or a host with or without a URL on it.
type Target struct {
	ID   string
	Host string
	URL  streamurl.URL // set when a port or a path was given
}

func (t Target) String() string {
	if !t.URL.IsZero() {
		return t.URL.String()
	}
	return t.ID + t.Host
}

// ParseTarget reads a target as people paste it from an e-mail.
func ParseTarget(pasted string) (Target, error) {
	if len(pasted) > streamurl.MaxLength {
		return Target{}, refusef(ErrTooLong, "a target may have %d characters", streamurl.MaxLength)
	}
	text := unwrap(pasted)
	if id, err := uuid.Parse(text); err == nil {
		return Target{ID: id.String()}, nil
	}
	if addr, err := netip.ParseAddr(text); err == nil && addr.Zone() == "" {
		return Target{Host: addr.Unmap().String()}, nil
	}
	if _, err := netip.ParsePrefix(text); err == nil {
		return Target{}, refusef(ErrBadHost, "%s is a range; give each address or host by itself", text)
	}
	scheme, rest, hasScheme := strings.Cut(text, "://")
	if !hasScheme || strings.ContainsAny(scheme, "/?.:") {
		scheme, rest, hasScheme = "", strings.TrimPrefix(text, "//"), false
	}
	end := strings.IndexAny(rest+"/", "/?#;")
	authority := strings.TrimPrefix(strings.TrimPrefix(rest[:end], "*"), ".")
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		if !hasScheme {
			return Target{}, refusef(ErrBadHost, "%q is an e-mail address; give the host of the stream", text)
		}
		authority = authority[at+1:]
	}
	// Players write icy:// or mms:// for the same server, and an exclusion ignores the scheme.
	if strings.HasSuffix(authority, ":443") || strings.EqualFold(scheme, "https") && !strings.HasSuffix(authority, ":80") {
		scheme = "https"
	} else {
		scheme = "http"
	}
	u, err := streamurl.Parse(scheme + "://" + authority + rest[end:])
	if err != nil || strings.ContainsFunc(scheme+authority, unicode.IsSpace) {
		return Target{}, refusef(ErrBadHost,
			"%q is not a host, an address, a URL or a station id; write it like radio.example or https://radio.example/live", pasted)
	}
	if u.Target == "/" && (u.Port == 80 || u.Port == 443) {
		return Target{Host: u.Host}, nil
	}
	return Target{Host: u.Host, URL: u}, nil
}

// unwrap drops the quotes, brackets, punctuation and invisible marks that come along with a paste.
func unwrap(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, text)
	for before := ""; before != text; {
		before = text
		text = strings.TrimFunc(text, func(r rune) bool {
			return unicode.IsSpace(r) || strings.ContainsRune("<>\"'`“”„‘’«»「」{}", r)
		})
		text = strings.TrimRight(strings.TrimLeft(text, "("), ".,!?。、")
		if !isAddress(text) {
			text = strings.TrimSuffix(text, ":")
		}
		if !strings.HasSuffix(text, "/;") {
			text = strings.TrimSuffix(text, ";")
		}
		if !strings.Contains(text, "(") {
			text = strings.TrimSuffix(text, ")")
		}
		if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
			text = text[1 : len(text)-1]
		}
	}
	return text
}
