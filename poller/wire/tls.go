package wire

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/tuneping/tuneping/store/streamurl"
)

const (
	tlsCacheSize = 1 << 14
	// verifiedFor is how long a chain that was found good is not checked again. The server still proves that it has the
	// key at every connection.
	verifiedFor = 6 * time.Hour
)

// tlsMemory makes a repeat connection cheap.
type tlsMemory struct {
	roots    *x509.CertPool
	verified *lru.Cache[[sha256.Size]byte, int64] // a leaf and a host, until these Unix seconds
	sessions *lru.Cache[string, session]
}

// session is kept in bytes, since a parsed one holds on to several times its size in small objects.
type session struct{ ticket, state []byte }

func newTLSMemory(roots *x509.CertPool) tlsMemory {
	// New fails only for a size below 1.
	verified, _ := lru.New[[sha256.Size]byte, int64](tlsCacheSize)
	sessions, _ := lru.New[string, session](tlsCacheSize)
	return tlsMemory{roots, verified, sessions}
}

func (m tlsMemory) config(u streamurl.URL) *tls.Config {
	return &tls.Config{
		ServerName: u.Host,
		// VerifyConnection does what this switches off, for resumed connections too.
		InsecureSkipVerify: true,
		VerifyConnection:   func(state tls.ConnectionState) error { return m.verify(state.PeerCertificates, u.Host) },
		// Titles are public, and a post-quantum key share would add 2 KB to every read. go.mod sets their order.
		CurvePreferences:   []tls.CurveID{tls.X25519, tls.CurveP256, tls.CurveP384},
		ClientSessionCache: originSessions{m.sessions, u.Authority()},
	}
}

func (m tlsMemory) verify(certs []*x509.Certificate, host string) error {
	key, now := sha256.Sum256(append([]byte(host+"\x00"), certs[0].Raw...)), time.Now()
	if until, known := m.verified.Get(key); known && now.Unix() < until {
		return nil
	}
	options := x509.VerifyOptions{Roots: m.roots, DNSName: host, Intermediates: x509.NewCertPool()}
	for _, cert := range certs[1:] {
		options.Intermediates.AddCert(cert)
	}
	chains, err := certs[0].Verify(options)
	if err != nil {
		return &tls.CertificateVerificationError{UnverifiedCertificates: certs, Err: err}
	}
	until := now.Add(verifiedFor).Unix()
	for _, cert := range chains[0] {
		until = min(until, cert.NotAfter.Unix())
	}
	m.verified.Add(key, until)
	return nil
}

// originSessions keys TLS sessions by host and port. Go goes by host alone, and one host's ports are often
// separate servers.
type originSessions struct {
	shared *lru.Cache[string, session]
	key    string
}

func (s originSessions) Get(string) (*tls.ClientSessionState, bool) {
	kept, found := s.shared.Get(s.key)
	if !found {
		return nil, false
	}
	state, err := tls.ParseSessionState(kept.state)
	if err != nil {
		return nil, false
	}
	resumable, err := tls.NewResumptionState(kept.ticket, state)
	return resumable, err == nil
}

func (s originSessions) Put(_ string, resumable *tls.ClientSessionState) {
	ticket, state, err := resumable.ResumptionState()
	var encoded []byte
	if state != nil && err == nil {
		encoded, err = state.Bytes()
	}
	if encoded == nil || err != nil {
		s.shared.Remove(s.key)
		return
	}
	both := append(append(make([]byte, 0, len(ticket)+len(encoded)), ticket...), encoded...)
	s.shared.Add(s.key, session{both[:len(ticket):len(ticket)], both[len(ticket):]})
}
