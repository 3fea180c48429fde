package radiosim

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"sync"
	"time"
)

// CA is a throw-away certificate authority. Its key never leaves memory.
type CA struct {
	key  *ecdsa.PrivateKey
	root *x509.Certificate

	mu     sync.Mutex
	issued map[string]*tls.Certificate
}

// NewCA generates an authority whose certificates are valid both today and in synctest's year 2000.
func NewCA() (*CA, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("generate the simulator's key: %w", err)
	}
	template := certificateTemplate("radiosim CA")
	template.IsCA, template.BasicConstraintsValid, template.KeyUsage = true, true, x509.KeyUsageCertSign
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("sign the simulator's root certificate: %w", err)
	}
	root, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, fmt.Errorf("read the simulator's root certificate: %w", err)
	}
	return &CA{key: key, root: root, issued: map[string]*tls.Certificate{}}, nil
}

// Pool returns a pool that trusts this authority alone.
func (ca *CA) Pool() *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AddCert(ca.root)
	return pool
}

// PEM returns the root certificate, as SSL_CERT_FILE wants it.
func (ca *CA) PEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ca.root.Raw})
}

func certificateTemplate(name string) *x509.Certificate {
	return &x509.Certificate{
		Subject:   pkix.Name{CommonName: name},
		NotBefore: time.Date(1999, 1, 1, 0, 0, 0, 0, time.UTC),
		NotAfter:  time.Date(2199, 1, 1, 0, 0, 0, 0, time.UTC),
	}
}

func (ca *CA) serverConfig() *tls.Config {
	return &tls.Config{GetCertificate: ca.certificate, SessionTicketsDisabled: true}
}

// certificate is for the name that the client asks for, or else for the address that it dialled.
func (ca *CA) certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	template := certificateTemplate("radiosim server")
	template.KeyUsage, template.ExtKeyUsage = x509.KeyUsageDigitalSignature, []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	name := hello.ServerName
	if local, ok := hello.Conn.LocalAddr().(*net.TCPAddr); ok && name == "" {
		name, template.IPAddresses = local.IP.String(), []net.IP{local.IP}
	} else {
		template.DNSNames = []string{name}
	}

	ca.mu.Lock()
	defer ca.mu.Unlock()
	if ca.issued[name] == nil {
		der, err := x509.CreateCertificate(rand.Reader, template, ca.root, ca.key.Public(), ca.key)
		if err != nil {
			return nil, fmt.Errorf("sign a certificate for %q: %w", name, err)
		}
		ca.issued[name] = &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: ca.key}
	}
	return ca.issued[name], nil
}
