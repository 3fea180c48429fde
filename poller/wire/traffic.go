package wire

// What a connection costs beyond the bytes that we read and write. The kernel does not tell it portably,
// so these come from packet captures of Icecast, and a test holds them to that.
const (
	packetBytes    = 66 // Ethernet, IP and TCP with timestamps
	leastPackets   = 9  // opening, request and closing
	payloadAPacket = 800
	// unreadBytes are in flight when we hang up on a stream.
	unreadBytes = 2000
	// FailedDialBytes is a SYN and its repeats.
	FailedDialBytes = 3 * (packetBytes + 8)
)

// Traffic estimates what a connection with this payload put on the wire, both ways.
func Traffic(payload int) int {
	return payload + (leastPackets+payload/payloadAPacket)*packetBytes
}
