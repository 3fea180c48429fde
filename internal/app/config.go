// Package app wires the parts together, and starts and stops them.
package app

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/mail"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/tuneping/tuneping/httpapi/visitor"
	"github.com/tuneping/tuneping/poller/directory"
	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/search/musicbrainz"
	"github.com/tuneping/tuneping/store/streamurl"
)

// DefaultRateLimit is in requests a minute for each client.
const DefaultRateLimit = 600

// Config is the settings of a server, as the admin typed them.
type Config struct {
	DataDir, Listen                           string
	Contact, AbuseContact, Operator, RDNSName string
	PublicURL, AllowNet, Alert, Version       string
	Domain, ACMEDirectory                     string
	SourceIPs, NextSourceIPs, TrustedProxies  []string
	Metrics                                   bool // whether /metrics is public
	RateLimit                                 uint // requests a minute for each client; 0 is no limit
	// An empty Directory, Budget or MusicBrainz is off.
	Directory, Budget, MusicBrainz string
	WishlistsOff                   bool
	Choice                         directory.Choice
	KeepHistory                    time.Duration // 0 is for ever

	Log *slog.Logger
	Out io.Writer
}

// settings is a Config checked and in canonical form.
type settings struct {
	Config
	wire          wire.Config
	allow         wire.AllowList // as typed; that of wire also needs a contact
	musicBrainz   string
	nextSourceIPs []netip.Addr
	directory     directory.Source
	budget        int64
	proxies       visitor.Proxies
}

// Validate reports a setting that cannot be used.
func (c Config) Validate() error {
	_, err := c.settings()
	return err
}

// ValidateBot is Validate for the settings that say who the bot is and where it may go.
func (c Config) ValidateBot() error {
	_, err := c.botSettings()
	return err
}

func (c Config) settings() (settings, error) {
	s, err := c.botSettings()
	if err != nil {
		return s, err
	}
	if _, _, err := net.SplitHostPort(c.Listen); err != nil {
		return s, fmt.Errorf("--listen %q needs an address and a port, such as 127.0.0.1:8080", c.Listen)
	}
	if err := s.checkACME(); err != nil {
		return s, err
	}
	if s.directory, err = directory.ParseSource(c.Directory); err != nil {
		return s, badURL("--directory", c.Directory, err)
	}
	if s.Choice, err = c.Choice.Checked(); err != nil {
		return s, fmt.Errorf("--country: %w", err)
	}
	if s.proxies, err = visitor.ParseProxies(c.TrustedProxies); err != nil {
		return s, fmt.Errorf("--trusted-proxy %w", err)
	}
	if s.musicBrainz, err = musicbrainz.ParseSource(c.MusicBrainz); err != nil {
		return s, badURL("--musicbrainz", c.MusicBrainz, err)
	}
	if s.budget, err = parseBudget(c.Budget); err != nil {
		return s, fmt.Errorf("--budget %w", err)
	}
	return s, nil
}

// badURL drops a cause that could quote a password.
func badURL(flag, text string, cause error) error {
	if before, _, found := strings.Cut(text, "@"); found && strings.Contains(before, ":") {
		return fmt.Errorf("%s takes an http or https URL without a user name or password", flag)
	}
	return fmt.Errorf("%s: %w", flag, cause)
}

// parseBudget refuses a bare number that is more likely gigabytes than bytes.
func parseBudget(text string) (int64, error) {
	if text = strings.TrimSpace(text); text == "" || strings.EqualFold(text, "off") {
		return 0, nil
	}
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes < 1e6 || bytes > 1<<60 || strings.Contains(text, ",") {
		return 0, fmt.Errorf("%q must be off, or a size of at least 1MB such as 500GB or 1.5TB", text)
	}
	return int64(bytes), nil
}

func (c Config) botSettings() (settings, error) {
	c, err := c.withDomain()
	s := settings{Config: c}
	if err != nil {
		return s, err
	}
	if s.Contact, err = parseContact(c.Contact); err != nil {
		return s, fmt.Errorf("--contact %w", err)
	}
	if s.AbuseContact, err = parseContact(c.AbuseContact); err != nil {
		return s, fmt.Errorf("--abuse-contact %w", err)
	}
	if s.AbuseContact == "" {
		s.AbuseContact = s.Contact
	}
	if s.PublicURL, err = parsePublicURL(c.PublicURL); err != nil {
		return s, badURL("--public-url", c.PublicURL, err)
	}
	if c.RDNSName != "" {
		if s.RDNSName, err = streamurl.ParseHost(c.RDNSName); err != nil {
			return s, fmt.Errorf("--rdns-name: %w", err)
		}
	}
	// The URL is a secret, so the error does not repeat it.
	if u, err := url.Parse(c.Alert); c.Alert != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return s, errors.New("--alert must be an http or https URL, such as https://ntfy.sh/your-topic")
	}
	if s.wire.Allow, err = wire.ParseAllowList(c.AllowNet); err != nil {
		return s, fmt.Errorf("--allow-net: %w", err)
	}
	if s.allow = s.wire.Allow; s.Contact == "" {
		s.wire.Allow = s.wire.Allow.WithoutPublic()
	}
	if s.wire.SourceIPs, err = parseAddresses(c.SourceIPs); err != nil {
		return s, fmt.Errorf("--source-ip %w", err)
	}
	if s.nextSourceIPs, err = parseAddresses(c.NextSourceIPs); err != nil {
		return s, fmt.Errorf("--next-source-ip %w", err)
	}
	s.wire.UserAgent = policy.UserAgent(c.Version, s.PublicURL, s.Contact)
	return s, nil
}

// parseContact returns a bare address that is safe inside the User-Agent header.
func parseContact(text string) (string, error) {
	if text = strings.TrimPrefix(strings.TrimSpace(text), "mailto:"); text == "" {
		return "", nil
	}
	if address, err := mail.ParseAddress(text); err == nil {
		name, domain, _ := strings.Cut(address.Address, "@")
		domain, err = streamurl.ParseHost(domain)
		if err == nil && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || r == '(' || r == ')' }) {
			return name + "@" + domain, nil
		}
	}
	return "", fmt.Errorf("%q is not an e-mail address; write it like radio@example.org", text)
}

func parsePublicURL(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	u, err := streamurl.Parse(text)
	switch {
	case err != nil:
		return "", err
	case u.Target != u.Path() || strings.ContainsAny(u.Target, "()"):
		return "", errors.New("give the site's address alone, such as https://radio.example.org")
	case u.Host == "tuneping.com" || strings.HasSuffix(u.Host, ".tuneping.com"):
		return "", errors.New("operators must reach this instance, so give its own address, not tuneping.com")
	}
	return strings.TrimSuffix(strings.TrimRight(u.String(), "/"), "/bot"), nil
}

func parseAddresses(list []string) (addrs []netip.Addr, err error) {
	for _, text := range list {
		addr, err := netip.ParseAddr(strings.TrimSpace(text))
		if err != nil || addr.IsUnspecified() {
			return nil, fmt.Errorf("%q is not an IP address of this machine", text)
		}
		addrs = append(addrs, addr.Unmap())
	}
	return addrs, nil
}
