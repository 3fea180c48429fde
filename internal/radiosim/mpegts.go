package radiosim

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"
)

const (
	tsPayload = 184
	pmtPID    = 0x1000
	audioPID  = 0x101
	id3PID    = 0x102

	audioStream   = 0xc0
	privateStream = 0xbd

	id3Format = "\xff\xffID3 \xffID3 \x00"
	// patTable has one programme, whose map is on pmtPID.
	patTable = "\x00\x01\xf0\x00"
	// pmtTable has no clock reference, a pointer to the metadata, ADTS on audioPID and ID3 on id3PID.
	pmtTable = "\xff\xff\xf0\x11" + "\x25\x0f" + id3Format + "\x1f\x00\x01" +
		"\x0f\xe1\x01\xf0\x00" +
		"\x15\xe1\x02\xf0\x0f" + "\x26\x0d" + id3Format + "\x0f"
)

// tsFiller has no time stamps, so that it can follow any head. Its counter starts at 0.
var tsFiller = sync.OnceValue(func() []byte {
	var packets []byte
	unit := pes(audioStream, nil, adtsFrame(2*tsPayload-9))
	for i := range segmentFrames {
		packets = appendPackets(packets, audioPID, 2*i, unit)
	}
	return packets
})

// tsHead is the two tables, a packet of audio, and the tag if there is one.
func tsHead(clock uint64, tag []byte) []byte {
	stamp := []byte{0x21 | byte(clock>>29), byte(clock >> 22), byte(clock>>14) | 1, byte(clock >> 7), byte(clock<<1) | 1}
	head := appendPackets(nil, 0, 0, tsSection(0, patTable))
	head = appendPackets(head, pmtPID, 0, tsSection(2, pmtTable))
	head = appendPackets(head, audioPID, 15, pes(audioStream, stamp, adtsFrame(tsPayload-14)))
	if tag != nil {
		head = appendPackets(head, id3PID, 0, pes(privateStream, stamp, tag))
	}
	return head
}

// tsSection fills the payload of one packet with a table.
func tsSection(id byte, table string) []byte {
	section := append([]byte{id, 0xb0, byte(5 + len(table) + 4), 0, 1, 0xc1, 0, 0}, table...)
	section = binary.BigEndian.AppendUint32(section, sharedAudio().checksum(0xffffffff, section))
	return slices.Concat([]byte{0}, section, bytes.Repeat([]byte{0xff}, tsPayload-1-len(section)))
}

func pes(stream byte, stamp, data []byte) []byte {
	size, flags := 3+len(stamp)+len(data), byte(0)
	if stamp != nil {
		flags = 0x80
	}
	return slices.Concat([]byte{0, 0, 1, stream, byte(size >> 8), byte(size), 0x84, flags, byte(len(stamp))}, stamp, data)
}

// appendPackets cuts a unit into packets, and stuffs the last with an adaptation field.
func appendPackets(b []byte, pid, counter int, unit []byte) []byte {
	start := byte(0x40)
	for payload := range slices.Chunk(unit, tsPayload) {
		b = append(b, 0x47, start|byte(pid>>8), byte(pid), 0x10|byte(counter&15))
		if gap := tsPayload - len(payload); gap > 0 {
			b[len(b)-1] |= 0x20
			field := append([]byte{byte(gap - 1), 0}, bytes.Repeat([]byte{0xff}, gap)...)
			b = append(b, field[:gap]...)
		}
		b = append(b, payload...)
		start, counter = 0, counter+1
	}
	return b
}
