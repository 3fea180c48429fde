// Package streamurl gives every spelling of a URL or host one form, so that the scheduler, the exclusion list
// and the connection log agree on what is the same.
package streamurl

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// MaxLength is the longest URL accepted, in bytes.
const MaxLength = 16 << 10

// URL is an http or https URL in canonical form. It is comparable.
type URL struct {
	Scheme string // "http" or "https"
	Host   string // lower-case ASCII with no trailing dot, or an IP address with no brackets
	Port   uint16
	Target string // the path and query as sent in a request, printable ASCII only
}

// Parse reads a URL as directories, playlists and people write it. Its errors say what to correct.
func Parse(raw string) (URL, error) {
	raw = strings.TrimSpace(raw)
	if len(raw) > MaxLength {
		return URL{}, fmt.Errorf("the URL has %d characters and the limit is %d", len(raw), MaxLength)
	}
	scheme, rest, ok := strings.Cut(raw, "://")
	u := URL{Scheme: strings.ToLower(scheme)}
	if !ok || u.defaultPort() == 0 {
		return URL{}, errors.New("the URL must start with http:// or https://, as in https://radio.example/live")
	}
	rest, _, _ = strings.Cut(rest, "#")
	end := strings.IndexAny(rest, "/?;")
	if end < 0 {
		end = len(rest)
	}
	if err := u.setAuthority(rest[:end]); err != nil {
		return URL{}, err
	}
	target := rest[end:]
	if !strings.HasPrefix(target, "/") {
		target = "/" + target
	}
	// What is accepted is written down in this form, and must be accepted when it is read again.
	if u.Target = escape(target); len(u.String()) > MaxLength {
		return URL{}, fmt.Errorf("the URL has %d characters once encoded and the limit is %d", len(u.String()), MaxLength)
	}
	return u, nil
}

func (u *URL) setAuthority(authority string) error {
	if strings.Contains(authority, "@") {
		return errors.New("the URL has a user name or password; give the public stream URL instead")
	}
	host, port := authority, ""
	if i := strings.LastIndexByte(authority, ':'); i > strings.LastIndexByte(authority, ']') {
		host, port = authority[:i], authority[i+1:]
	}
	u.Port = u.defaultPort()
	if port != "" {
		n, err := strconv.ParseUint(port, 10, 16)
		if err != nil || n == 0 {
			return fmt.Errorf("the port %q must be a number from 1 to 65535", port)
		}
		u.Port = uint16(n)
	}
	var err error
	u.Host, err = ParseHost(host)
	return err
}

// ParseHost gives the canonical form of a host name or IP address.
func ParseHost(host string) (string, error) {
	if addr, err := netip.ParseAddr(strings.TrimSuffix(strings.Trim(host, "[]"), ".")); err == nil && addr.Zone() == "" {
		return addr.Unmap().String(), nil
	}
	// Real stream hosts have underscores and "--", which the strict profile refuses.
	name, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(host)
	name = strings.TrimSuffix(name, ".")
	if err != nil || !validName(name) || !utf8.ValidString(host) {
		return "", fmt.Errorf("%q is not a host name or address; write it like radio.example", host)
	}
	return name, nil
}

func validName(name string) bool {
	numeric := false
	for label := range strings.SplitSeq(name, ".") {
		if label == "" || len(label) > 63 || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return false
		}
		numeric = strings.Trim(label, "0123456789") == ""
	}
	// A name that ends in a number is a mistyped address, which some resolvers would read as another one.
	return !numeric && len(name) <= 253
}

// escape encodes what may not stand in a request line, and leaves the rest as the station wrote it.
func escape(target string) string {
	var b strings.Builder
	done := 0
	for i := range len(target) {
		c := target[i]
		stray := c == '%' && (i+2 >= len(target) || !isHex(target[i+1]) || !isHex(target[i+2]))
		if stray || c <= ' ' || c >= 0x7f || c == '"' || c == '<' || c == '>' {
			fmt.Fprintf(&b, "%s%%%02X", target[done:i], c)
			done = i + 1
		}
	}
	if done == 0 {
		return target
	}
	return b.String() + target[done:]
}

func isHex(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'f' }

// Resolve follows a redirect's Location or a playlist's entry.
func (u URL) Resolve(ref string) (URL, error) {
	ref = strings.TrimSpace(ref)
	if scheme, _, ok := strings.Cut(ref, "://"); ok && !strings.ContainsAny(scheme, "/?#") {
		return Parse(ref)
	}
	base, err := url.Parse(u.String())
	if err != nil {
		return URL{}, err
	}
	next, err := base.Parse(escape(ref))
	if err != nil {
		return URL{}, err
	}
	return Parse(next.String())
}

func (u URL) defaultPort() uint16 {
	switch u.Scheme {
	case "http":
		return 80
	case "https":
		return 443
	}
	return 0
}

// IsZero reports whether u is no URL at all.
func (u URL) IsZero() bool { return u.Host == "" }

// Authority is the value of the Host header.
func (u URL) Authority() string {
	switch {
	case u.Port != u.defaultPort():
		return net.JoinHostPort(u.Host, strconv.Itoa(int(u.Port)))
	case strings.Contains(u.Host, ":"):
		return "[" + u.Host + "]"
	}
	return u.Host
}

// Origin is the scheme, host and port, such as "https://radio.example:8443".
func (u URL) Origin() string { return u.Scheme + "://" + u.Authority() }

// Path is the target without its query.
func (u URL) Path() string {
	path, _, _ := strings.Cut(u.Target, "?")
	return path
}

// At is another target on the same origin.
func (u URL) At(target string) URL {
	u.Target = escape(target)
	return u
}

// String is empty for the zero URL.
func (u URL) String() string {
	if u.IsZero() {
		return ""
	}
	return u.Origin() + u.Target
}

// MarshalText implements encoding.TextMarshaler.
func (u URL) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (u *URL) UnmarshalText(text []byte) (err error) {
	*u = URL{}
	if len(text) > 0 {
		*u, err = Parse(string(text))
	}
	return err
}

// directoryWrite matches the paths at which a plain GET counts as a click, a vote or a new station.
var directoryWrite = regexp.MustCompile(`(?i)/(?:json|xml|csv|m3u|pls|xspf|ttl)/+(?:(?:url|vote)/+[^/]|add/*$)`)

// IsDirectory reports whether u is at radio-browser.info, or would change the counts of a mirror under another name.
func (u URL) IsDirectory() bool {
	path, err := url.PathUnescape(u.Path())
	return u.Host == "radio-browser.info" || strings.HasSuffix(u.Host, ".radio-browser.info") ||
		err == nil && strings.Count(path, "/") > 1 && directoryWrite.MatchString(path)
}
