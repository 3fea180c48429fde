package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// freeAddress is for a program that cannot say which port it took.
func freeAddress(t *testing.T) *net.TCPAddr {
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer l.Close()
	return l.Addr().(*net.TCPAddr)
}

func awaitListening(t *testing.T, address *net.TCPAddr) {
	t.Helper()
	eventually(t, address.String()+" listens", func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	})
}

// writeCertificate leaves httptest's own, which is for example.com and 127.0.0.1, in cert.pem and key.pem.
func writeCertificate(t *testing.T, dir string) *x509.CertPool {
	server := httptest.NewTLSServer(nil)
	server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "key.pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "cert.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	return roots
}

// caller keeps cookies and reaches every name at one address, so that none is looked up.
type caller struct {
	t *testing.T
	*http.Client
}

func newCaller(t *testing.T, from string, to *net.TCPAddr, roots *x509.CertPool) caller {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}}
	way := &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return dialer.DialContext(ctx, "tcp", to.String())
		},
		TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true,
	}
	t.Cleanup(way.CloseIdleConnections)
	jar, err := cookiejar.New(nil)
	must(t, err)
	return caller{t, &http.Client{Transport: way, Jar: jar, Timeout: 90 * time.Second}}
}

type reply struct {
	*http.Response
	text string
}

// ask takes headers as name, value, name, value.
func (c caller) ask(method, url string, body io.Reader, headers ...string) reply {
	c.t.Helper()
	req, err := http.NewRequest(method, url, body)
	must(c.t, err)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	resp, err := c.Do(req)
	must(c.t, err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	must(c.t, err)
	return reply{resp, string(text)}
}

func (c caller) get(url string, headers ...string) reply {
	c.t.Helper()
	return c.ask(http.MethodGet, url, nil, headers...)
}
