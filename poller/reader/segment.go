package reader

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tuneping/tuneping/poller/policy"
)

const tsPacket = 188

// ReadSegment looks for ID3 at the start of an HLS segment, and stops as soon as it has a title.
// Packed audio and fragmented MP4 hold the tag in one piece. MPEG-TS spreads it over packets.
func ReadSegment(body io.Reader) (Reading, error) {
	const step = 8 * tsPacket
	reading := Reading{Method: methodHLS}
	var data []byte
	for body = io.LimitReader(body, policy.SegmentBytes); ; {
		data = slices.Grow(data, step)
		n, err := io.ReadFull(body, data[len(data):len(data)+step])
		data = data[:len(data)+n]
		for _, part := range payloads(data) {
			if reading.Raw = findID3(part, err != nil); reading.Raw != "" {
				return reading, nil
			}
		}
		switch {
		case len(data) > 0 && (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)):
			return reading, fmt.Errorf("%w in its playlist or at the start of a segment", ErrNoMetadata)
		case err != nil:
			return reading, cutOff(err)
		}
	}
}

// payloads joins a transport stream's packets by their id, and keeps those that hold a tag.
func payloads(data []byte) (parts [][]byte) {
	if len(data) <= tsPacket || data[0] != 'G' || data[tsPacket] != 'G' {
		return [][]byte{data}
	}
	at := map[int]int{}
	for packet := range slices.Chunk(data, tsPacket) {
		if len(packet) < tsPacket || packet[3]&0x10 == 0 {
			continue
		}
		id, payload := int(packet[1]&0x1f)<<8|int(packet[2]), packet[4:]
		if hasAdaptationField := packet[3]&0x20 != 0; hasAdaptationField {
			payload = payload[min(1+int(payload[0]), len(payload)):]
		}
		if i, known := at[id]; known {
			parts[i] = append(parts[i], payload...)
		} else if starts := packet[1]&0x40 != 0; starts && bytes.Contains(payload, []byte(id3Magic)) {
			at[id], parts = len(parts), append(parts, slices.Clone(payload))
		}
	}
	return parts
}
