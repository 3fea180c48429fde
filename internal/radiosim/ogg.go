package radiosim

import (
	"encoding/binary"
	"strings"
	"time"
)

// Identification packets for stereo: Opus at 48 kHz, Vorbis and FLAC at 44.1 kHz.
const (
	opusHead   = "OpusHead\x01\x02\x38\x01\x80\xbb\x00\x00\x00\x00\x00"
	vorbisHead = "\x01vorbis\x00\x00\x00\x00\x02\x44\xac\x00\x00\xff\xff\xff\xff\x00\x77\x01\x00\xff\xff\xff\xff\xb8\x01"
	flacHead   = "\x7fFLAC\x01\x00\x00\x01fLaC\x00\x00\x00\x22\x12\x00\x12\x00\x00\x00\x00\x00\x00\x00\x0a\xc4\x42\xf0\x00\x00\x00\x00" +
		"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"

	vorbisSetupBytes = 3796
)

func splitTitle(raw string) (artist, title string) {
	if artist, title, found := strings.Cut(raw, " - "); found {
		return artist, title
	}
	return "", raw
}

func (st *stream) addOggHeaders() {
	var title string
	if !st.mount.NoMetadata {
		title = st.mount.streamTitle(time.Now())
		title = title[:min(len(title), maxBlock)] // keeps the comments on one page
	}
	switch st.mount.Codec {
	case Opus:
		st.addOggPage([]byte(opusHead))
		st.addOggPage(oggComments("OpusTags", title))
	case FLAC:
		const lastBlockIsComments = 0x84 << 24
		comments := oggComments("", title)
		st.addOggPage([]byte(flacHead))
		st.addOggPage(append(binary.BigEndian.AppendUint32(nil, lastBlockIsComments|uint32(len(comments))), comments...))
	default:
		const framingBit = 1
		st.addOggPage([]byte(vorbisHead))
		st.addOggPage(append(oggComments("\x03vorbis", title), framingBit),
			append([]byte("\x05vorbis"), st.server.audio.filler[:vorbisSetupBytes-7]...))
	}
}

func oggComments(magic, raw string) []byte {
	comments := []string{"encoder=radiosim"}
	artist, title := splitTitle(raw)
	if artist != "" {
		comments = append(comments, "artist="+artist)
	}
	if title != "" {
		comments = append(comments, "title="+title)
	}
	packet := appendCounted([]byte(magic), "radiosim")
	packet = binary.LittleEndian.AppendUint32(packet, uint32(len(comments)))
	for _, comment := range comments {
		packet = appendCounted(packet, comment)
	}
	return packet
}

func appendCounted(b []byte, text string) []byte {
	return append(binary.LittleEndian.AppendUint32(b, uint32(len(text))), text...)
}

func (st *stream) addOggPage(packets ...[]byte) {
	const flagsAt, serialAt, sequenceAt, checksumAt, segmentsAt, fixed, firstPage = 5, 14, 18, 22, 26, 27, 2
	header := make([]byte, fixed, 64)
	copy(header, "OggS")
	if st.oggPages == 0 {
		header[flagsAt] = firstPage
	}
	binary.LittleEndian.PutUint32(header[serialAt:], 1)
	binary.LittleEndian.PutUint32(header[sequenceAt:], st.oggPages)
	st.oggPages++
	for _, packet := range packets {
		for range len(packet) / 255 {
			header = append(header, 255)
		}
		header = append(header, byte(len(packet)%255))
	}
	header[segmentsAt] = byte(len(header) - fixed)
	page := append([][]byte{header}, packets...)
	binary.LittleEndian.PutUint32(header[checksumAt:], st.server.audio.oggChecksum(page...))
	for _, part := range page {
		st.add(part)
	}
}
