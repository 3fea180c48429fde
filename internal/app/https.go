package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
	"golang.org/x/time/rate"

	"github.com/tuneping/tuneping/store/streamurl"
)

// DefaultACME is Let's Encrypt.
const DefaultACME = autocert.DefaultACMEDirectory

// Address is the public URL, which --domain stands in for.
func (c Config) Address() string {
	if c.Domain == "" {
		return c.PublicURL
	}
	return cmp.Or(c.PublicURL, "https://"+c.Domain)
}

// withDomain checks --domain, and makes it the public URL where none is given.
func (c Config) withDomain() (Config, error) {
	if c.Domain == "" {
		return c, nil
	}
	name, err := streamurl.ParseHost(c.Domain)
	if _, notAddress := netip.ParseAddr(name); err != nil || notAddress == nil || !strings.Contains(name, ".") {
		return c, errors.New("--domain must be a name alone, such as radio.example.org")
	}
	c.Domain = name
	c.PublicURL = c.Address()
	return c, nil
}

func (set *settings) checkACME() error {
	switch u, err := url.Parse(set.ACMEDirectory); {
	case set.Domain == "":
		return nil
	case err != nil || u.Scheme != "https" || u.Host == "":
		return errors.New("--acme-directory must be an https URL")
	case set.ACMEDirectory == DefaultACME && !set.allow.Public():
		return errors.New("--domain cannot reach Let's Encrypt; add public to --allow-net, or give your own --acme-directory")
	}
	return nil
}

// secured answers the authority's TLS-ALPN challenge on the same port, so port 80 is not needed.
func (set *settings) secured(l net.Listener) net.Listener {
	authority, _ := url.Parse(set.ACMEDirectory) // checked
	manager := &autocert.Manager{
		Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(set.Domain), Email: set.Contact,
		// By authority, so that a test certificate does not outlast a change to the real one.
		Cache:  autocert.DirCache(filepath.Join(set.DataDir, "acme", authority.Hostname())),
		Client: &acme.Client{DirectoryURL: set.ACMEDirectory, HTTPClient: &http.Client{Transport: adminTransport(set.wire)}, UserAgent: set.userAgent()},
	}
	config, seldom := manager.TLSConfig(), &rate.Sometimes{Interval: time.Minute}
	config.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		certificate, err := manager.GetCertificate(hello)
		if err != nil && hello.ServerName == set.Domain {
			seldom.Do(func() {
				set.Log.Error("cannot get a certificate; the domain must lead to this server on port 443", "error", err)
			})
		}
		return certificate, err
	}
	return tls.NewListener(l, config)
}

// withoutHandshakes drops the failed handshakes that scanners cause all day.
type withoutHandshakes struct{ slog.Handler }

func (h withoutHandshakes) Handle(ctx context.Context, r slog.Record) error {
	if strings.HasPrefix(r.Message, "http: TLS handshake error") {
		return nil
	}
	return h.Handler.Handle(ctx, r)
}
