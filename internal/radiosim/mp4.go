package radiosim

import (
	"encoding/binary"
	"slices"
)

func box(name string, parts ...[]byte) []byte {
	content := slices.Concat(parts...)
	return slices.Concat(words(uint32(8+len(content))), []byte(name), content)
}

func words(values ...uint32) []byte {
	var b []byte
	for _, value := range values {
		b = binary.BigEndian.AppendUint32(b, value)
	}
	return b
}

// mp4Initialization describes no codec, since nothing is meant to play it.
func mp4Initialization() []byte {
	return append(box("ftyp", []byte("iso6\x00\x00\x00\x00iso6cmfc")), box("moov", box("mvex", box("trex", words(0, 1, 1, 0, 0, 0))))...)
}

// mp4Head is a fragment up to the first byte of its audio.
func mp4Head(number uint32, clock uint64, tag []byte) []byte {
	const (
		version1       = 1 << 24
		defaultsInMoof = 0x020018 // offsets count from moof; one duration and one size for all samples
		hasDataOffset  = 1
		frameTicks     = 1024 * clockRate / 44100
		noDuration     = 0xffffffff
	)
	head, start := box("styp", []byte("msdh\x00\x00\x00\x00msdhmsix")), binary.BigEndian.AppendUint64(nil, clock)
	if tag != nil {
		head = append(head, box("emsg", words(version1, clockRate), start, words(noDuration, number),
			[]byte("https://aomedia.org/emsg/ID3\x00\x00"), tag)...)
	}
	moof := func(dataOffset int) []byte {
		return box("moof", box("mfhd", words(0, number)), box("traf",
			box("tfhd", words(defaultsInMoof, 1, frameTicks, frameBytes)),
			box("tfdt", words(version1), start),
			box("trun", words(hasDataOffset, segmentFrames, uint32(dataOffset)))))
	}
	return slices.Concat(head, moof(len(moof(0))+8), words(8+segmentFrames*frameBytes), []byte("mdat"))
}
