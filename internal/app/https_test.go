package app

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/acme/autocert"
)

func TestADomainIsServedWithItsKeptCertificate(t *testing.T) {
	c := testConfig(t)
	c.Domain, c.ACMEDirectory = "Radio.Example.", "https://127.0.0.1:1/dir"
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{DNSNames: []string{"radio.example"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 3, 0)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	private, err := x509.MarshalECPrivateKey(key)
	must(t, err)
	kept := slices.Concat(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: private}), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
	must(t, autocert.DirCache(filepath.Join(c.DataDir, "acme", "127.0.0.1")).Put(t.Context(), "radio.example", kept))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(kept)

	way := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: "radio.example"}}
	defer way.CloseIdleConnections()
	answer, err := (&http.Client{Transport: way}).Get(start(t, c) + "/bot")
	must(t, err)
	defer answer.Body.Close()
	page, err := io.ReadAll(answer.Body)
	if err != nil || answer.TLS == nil || !strings.Contains(string(page), "https://radio.example/bot") {
		t.Errorf("got %s, %v: %s", answer.Status, err, page)
	}
}

func TestADomainThatCannotGetACertificateIsRefused(t *testing.T) {
	for _, bad := range []struct{ domain, directory, want string }{
		{"https://radio.example", DefaultACME, "a name alone"},
		{"127.0.0.1", DefaultACME, "a name alone"},
		{"localhost", DefaultACME, "a name alone"},
		{"radio.example", "pebble", "https URL"},
		{"radio.example", DefaultACME, "add public to --allow-net"},
	} {
		c := testConfig(t)
		c.Domain, c.ACMEDirectory = bad.domain, bad.directory
		if err := c.Validate(); err == nil || !strings.Contains(err.Error(), bad.want) {
			t.Errorf("%+v: got %v", bad, err)
		}
	}
}
