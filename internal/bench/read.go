//go:build linux

package main

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tuneping/tuneping/internal/icecast"
)

const reads = 5000

// read has every client take titles from a default mount of a real Icecast.
func (b *bench) read() error {
	ice, err := icecast.Start(1000, "")
	if err != nil {
		return err
	}
	defer ice.Stop()
	source, err := ice.Feed("/live", "Mira Voss - Low Tide")
	if err != nil {
		return err
	}
	defer source.Close()
	return b.compare("an in-stream read", slices.Repeat([]string{ice.URL("/live")}, reads), 64, nil, "tuneping", "shoutcast", "icecast-parser", "icecast-metadata-stats")
}

// tls reads a small status page again and again, behind a usual chain: RSA 2048 twice, under RSA 4096.
func (b *bench) tls() error {
	chain, root, err := rsaChain()
	if err = errors.Join(err, os.WriteFile(filepath.Join(b.work, "roots.pem"), root, 0o644)); err != nil {
		return err
	}
	for _, resumes := range []bool{true, false} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Connection", "close")
			fmt.Fprint(w, strings.Repeat("x", 700))
		}))
		server.TLS, server.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{chain}, SessionTicketsDisabled: !resumes}, log.New(os.Stderr, "", 0)
		server.StartTLS()
		err := b.compare(fmt.Sprint("a TLS read; the server resumes: ", resumes), slices.Repeat([]string{server.URL}, reads), 2, nil, "tuneping-page", "net/http")
		if server.Close(); err != nil {
			return err
		}
	}
	return nil
}

func rsaChain() (chain tls.Certificate, rootPEM []byte, err error) {
	var parent *x509.Certificate
	var parentKey *rsa.PrivateKey
	for i, bits := range []int{4096, 2048, 2048} {
		key, err := rsa.GenerateKey(rand.Reader, bits)
		if err != nil {
			return chain, nil, err
		}
		cert := &x509.Certificate{
			Subject: pkix.Name{CommonName: fmt.Sprint("bench ", i)}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour),
			IsCA: i < 2, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature, IPAddresses: []net.IP{{127, 0, 0, 1}},
		}
		if i == 0 {
			parent, parentKey = cert, key
		}
		der, err := x509.CreateCertificate(rand.Reader, cert, parent, key.Public(), parentKey)
		if err != nil {
			return chain, nil, err
		}
		if parent, parentKey = cert, key; i == 0 {
			rootPEM = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
		} else {
			chain = tls.Certificate{Certificate: append([][]byte{der}, chain.Certificate...), PrivateKey: key}
		}
	}
	return chain, rootPEM, nil
}
