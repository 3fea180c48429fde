package radiosim

import (
	"bytes"
	"sync"
)

// AudioMarker is repeated all through the simulated audio, so that a test can search for a leak of it.
const AudioMarker = "radiosim-audio"

// audio is what all streams share, and never changes.
type audio struct {
	// filler has no zero byte, so that a reader that miscounts cannot take it for an empty block.
	filler []byte
	oggCRC [256]uint32
}

var sharedAudio = sync.OnceValue(newAudio)

func newAudio() *audio {
	const frameSync = "\xff\xfb"
	a := &audio{filler: bytes.Repeat([]byte(frameSync+AudioMarker), 512)}
	for i := range a.oggCRC {
		sum := uint32(i) << 24
		for range 8 {
			sum = sum<<1 ^ (sum>>31)*0x04c11db7
		}
		a.oggCRC[i] = sum
	}
	return a
}

func (a *audio) oggChecksum(parts ...[]byte) uint32 { return a.checksum(0, parts...) }

// checksum is a CRC-32 with its bits in the order that hash/crc32 does not offer.
func (a *audio) checksum(sum uint32, parts ...[]byte) uint32 {
	for _, part := range parts {
		for _, b := range part {
			sum = sum<<8 ^ a.oggCRC[byte(sum>>24)^b]
		}
	}
	return sum
}
