package wire

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func selfSigned(t *testing.T, host string, life time.Duration) []*x509.Certificate {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	template := &x509.Certificate{DNSNames: []string{host}, NotBefore: time.Now(), NotAfter: time.Now().Add(life)}
	der, signErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	certs, parseErr := x509.ParseCertificates(der)
	if err = errors.Join(err, signErr, parseErr); err != nil {
		t.Fatal(err)
	}
	return certs
}

func TestARememberedCertificateHoldsOnlyForItsHostAndItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		good, roots := selfSigned(t, "radio.example", time.Hour), x509.NewCertPool()
		roots.AddCert(good[0])
		m := newTLSMemory(roots)
		expect := func(what string, certs []*x509.Certificate, host string, want bool) {
			t.Helper()
			for range 2 {
				if err := m.verify(certs, host); (err == nil) != want {
					t.Errorf("%s: %v", what, err)
				}
			}
		}
		expect("the right one", good, "radio.example", true)
		expect("for another host", good, "other.example", false)
		expect("from an unknown authority", selfSigned(t, "radio.example", time.Hour), "radio.example", false)
		time.Sleep(time.Hour + time.Second)
		expect("expired", good, "radio.example", false)
	})
}

func TestNoRequestGoesToAServerWithAnUnknownCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was asked") }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	_, err := get(t, NewClient(Config{Allow: allow(t, "127.0.0.0/8"), RootCAs: x509.NewCertPool()}), server.URL)
	if _, refused := errors.AsType[*tls.CertificateVerificationError](err); !refused {
		t.Errorf("got %v", err)
	}
}

func TestTheCheapKeyExchangeIsOfferedFirstAndADearOneStillWorks(t *testing.T) {
	for want, accepted := range map[tls.CurveID][]tls.CurveID{tls.X25519: nil, tls.CurveP384: {tls.CurveP384}} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if r.TLS.CurveID != want || r.TLS.HelloRetryRequest != (accepted != nil) {
				t.Errorf("got %v, with a second hello: %v; want %v", r.TLS.CurveID, r.TLS.HelloRetryRequest, want)
			}
		}))
		server.TLS = &tls.Config{CurvePreferences: accepted}
		server.StartTLS()
		roots := x509.NewCertPool()
		roots.AddCert(server.Certificate())
		if _, err := get(t, NewClient(Config{Allow: allow(t, "127.0.0.0/8"), RootCAs: roots}), server.URL); err != nil {
			t.Error(err)
		}
		server.Close()
	}
}
