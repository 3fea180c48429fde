package wire

import "golang.org/x/sys/unix"

const (
	bytesWaiting = unix.TIOCINQ
	// mostExpected is the first block of a default Icecast, and handshakeBytes what TLS adds before it.
	mostExpected, handshakeBytes = 16_600, 5000
)

// expecting is what a read that took so many bytes last time may be sent at once.
func expecting(req Request) int {
	if req.URL.Scheme == "https" {
		return min(req.Expect, mostExpected+handshakeBytes)
	}
	return min(req.Expect, mostExpected)
}
