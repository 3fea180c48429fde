package e2e

import (
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestADomainGetsItsCertificateAndKeepsIt(t *testing.T) {
	t.Parallel()
	pebble, nameServer := program(t, "pebble"), program(t, "pebble-challtestsrv")
	dir, site, acme, management, dns := t.TempDir(), freeAddress(t), freeAddress(t), freeAddress(t), freeAddress(t)
	pebbleRoots := writeCertificate(t, dir)

	// It gives every name 127.0.0.1, and Pebble asks no other.
	background(t, exec.Command(nameServer, "-dns01", dns.String(), "-defaultIPv6=", "-http01=", "-https01=", "-tlsalpn01=", "-management", "127.0.0.1:0"))
	must(t, os.WriteFile(filepath.Join(dir, "pebble.json"), fmt.Appendf(nil,
		`{"pebble": {"listenAddress": "%s", "managementListenAddress": "%s", "certificate": "cert.pem", "privateKey": "key.pem", "tlsPort": %d, "httpPort": %[3]d}}`,
		acme, management, site.Port), 0o600))
	authority := exec.Command(pebble, "-config", "pebble.json", "-dnsserver", dns.String())
	authority.Dir, authority.Env = dir, []string{"PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0"}
	background(t, authority)
	awaitListening(t, dns)
	awaitListening(t, acme)
	awaitListening(t, management)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(newCaller(t, "127.0.0.1", management, pebbleRoots).get("https://127.0.0.1/roots/0").text))

	tp := newTuneping(t)
	tp.env = []string{"SSL_CERT_FILE=" + filepath.Join(dir, "cert.pem")}
	serveAndVisit := func() *x509.Certificate {
		tp.start("serve", "--contact", "admin@example.org", "--domain", "radio.example", "--listen", site.String(), "--acme-directory", "https://"+acme.String()+"/dir")
		visitor := newCaller(t, "127.0.0.1", site, roots)
		page := visitor.get("https://radio.example/bot")
		if page.StatusCode != http.StatusOK || page.ProtoMajor != 2 || !strings.Contains(page.text, "https://radio.example/bot") {
			t.Fatalf("got %s over %s: %s", page.Status, page.Proto, page.text)
		}
		if resp, err := visitor.Get("https://other.example/"); err == nil {
			resp.Body.Close()
			t.Error("another name got a certificate")
		}
		visitor.CloseIdleConnections()
		tp.signal(syscall.SIGTERM)
		return page.TLS.PeerCertificates[0]
	}
	first := serveAndVisit()
	must(t, authority.Process.Kill())
	if again := serveAndVisit(); !again.Equal(first) {
		t.Errorf("certificate %v became %v", first.SerialNumber, again.SerialNumber)
	}
	if kept, err := os.Stat(filepath.Join(tp.data, "acme", "127.0.0.1", "radio.example")); err != nil || kept.Mode().Perm() != 0o600 {
		t.Errorf("the key is kept as %v, %v", kept, err)
	}
}
