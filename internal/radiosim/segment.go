package radiosim

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"
)

// A segment holds ten seconds of AAC at 44.1 kHz, which is about 160 KB at 128 kbit/s.
const (
	segmentFrames = 430
	frameBytes    = 372
	adtsHeader    = 7
	clockRate     = 90000
)

var aacFiller = sync.OnceValue(func() []byte { return bytes.Repeat(adtsFrame(frameBytes), segmentFrames) })

// segment returns what is particular to one segment, and the audio that all share.
func (m *mount) segment(number int64) (head, tail []byte) {
	var tag []byte
	if title := m.segmentTitle(number); title != "" && (m.HLS == HLSPackedAAC || m.HLS == HLSMpegTS || m.HLS == HLSFragmentedMP4) {
		tag = titleTag(asUTF8(title[:min(len(title), maxBlock)]))
	}
	clock := uint64(segmentStart(number).Unix()) * clockRate & (1<<33 - 1)
	switch m.HLS {
	case HLSMpegTS:
		return tsHead(clock, tag), tsFiller()
	case HLSFragmentedMP4:
		return mp4Head(uint32(number), clock, tag), aacFiller()
	}
	stamp := binary.BigEndian.AppendUint64([]byte("com.apple.streaming.transportStreamTimestamp\x00"), clock)
	return slices.Concat(id3Tag(id3Frame("PRIV", stamp)), adtsFrame(frameBytes), tag), aacFiller()
}

// adtsFrame has a true header, for AAC-LC in stereo, over a payload that does not decode.
func adtsFrame(size int) []byte {
	frame := []byte{0xff, 0xf1, 0x50, 0x80 | byte(size>>11), byte(size >> 3), byte(size<<5) | 0x1f, 0xfc}
	return append(frame, bytes.Repeat([]byte(AudioMarker), size/len(AudioMarker)+1)[:size-adtsHeader]...)
}

func titleTag(text string) []byte {
	const inUTF8 = "\x03"
	artist, title := splitTitle(text)
	frames := id3Frame("TIT2", []byte(inUTF8+title+"\x00"))
	if artist != "" {
		frames = append(frames, id3Frame("TPE1", []byte(inUTF8+artist+"\x00"))...)
	}
	return id3Tag(frames)
}

func id3Tag(frames []byte) []byte {
	return slices.Concat([]byte("ID3\x04\x00\x00"), syncSafe(len(frames)), frames)
}

func id3Frame(id string, content []byte) []byte {
	return slices.Concat([]byte(id), syncSafe(len(content)), []byte{0, 0}, content)
}

func syncSafe(n int) []byte {
	return []byte{byte(n >> 21 & 0x7f), byte(n >> 14 & 0x7f), byte(n >> 7 & 0x7f), byte(n & 0x7f)}
}
