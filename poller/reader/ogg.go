package reader

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	oggMagic = "OggS"
	// maxComment is the longest artist or title comment; an ICY block holds about as much.
	maxComment = 4 << 10
)

var errOggCap = fmt.Errorf("%w in its first %d KB", ErrNoMetadata, maxAudio>>10)

// readOgg reads the comments of Vorbis, Opus or FLAC. The first page's magic has been taken from body.
func readOgg(body io.Reader) (Reading, error) {
	pages := &oggPages{body: &io.LimitedReader{R: io.MultiReader(strings.NewReader(oggMagic), body), N: maxAudio}}
	var artist, title string
	err := pages.findAudio()
	if err == nil {
		artist, title, err = pages.comments()
	}
	if err != nil && pages.body.N == 0 {
		err = errOggCap
	}
	switch {
	case err == nil, errors.Is(err, errOggCap) && title != "":
		return Reading{Method: methodOgg, Raw: joinTitle(artist, title)}, nil
	case errors.Is(err, ErrNoMetadata):
		return Reading{}, err
	}
	return Reading{}, cutOff(err)
}

// oggPages reads the payload of one logical stream across pages.
type oggPages struct {
	body   *io.LimitedReader
	serial uint32
	left   int64 // payload bytes left in this page
}

// nextPage passes over the rest of this page and reads the next one's header.
func (p *oggPages) nextPage() (serial uint32, first bool, err error) {
	if err := discard(p.body, p.left); err != nil {
		return 0, false, err
	}
	var header [27 + 255]byte
	if _, err := io.ReadFull(p.body, header[:27]); err != nil {
		return 0, false, err
	}
	if string(header[:4]) != oggMagic {
		return 0, false, fmt.Errorf("%w: its Ogg pages are damaged", ErrNoMetadata)
	}
	segments := header[27 : 27+int(header[26])]
	_, err = io.ReadFull(p.body, segments)
	p.left = 0
	for _, size := range segments {
		p.left += int64(size)
	}
	return binary.LittleEndian.Uint32(header[14:]), header[5]&2 != 0, err
}

func (p *oggPages) Read(b []byte) (int, error) {
	for ours := true; p.left == 0 || !ours; {
		serial, _, err := p.nextPage()
		if err != nil {
			return 0, err
		}
		ours = serial == p.serial
	}
	n, err := p.body.Read(b[:min(int64(len(b)), p.left)])
	p.left -= int64(n)
	return n, err
}

// findAudio picks the audio among the streams that the opening pages announce, and goes to its comments.
// Each codec has its first packet alone on a page, and its comments in the second, after a short prefix.
func (p *oggPages) findAudio() error {
	for {
		serial, first, err := p.nextPage()
		if err != nil {
			return err
		}
		if !first {
			return ErrNoMetadata
		}
		p.serial = serial
		codec, err := p.take(min(p.left, 5))
		if err != nil {
			return err
		}
		prefix := map[string]string{"\x01vorb": "\x03vorbis", "OpusH": "OpusTags", "\x7fFLAC": "\x04..."}[codec]
		if prefix == "" {
			continue
		}
		if err := discard(p, p.left); err != nil {
			return err
		}
		got, err := p.take(int64(len(prefix)))
		// FLAC has a block type, whose top bit marks the last block, and three bytes of length.
		if err == nil && got != prefix && (prefix[0] != 4 || got[0]&0x7f != 4) {
			return ErrNoMetadata
		}
		return err
	}
}

func (p *oggPages) take(n int64) (string, error) {
	b := make([]byte, n)
	if _, err := io.ReadFull(p, b); err != nil {
		return "", err
	}
	return string(b), nil
}

func (p *oggPages) number() (int64, error) {
	var b [4]byte
	_, err := io.ReadFull(p, b[:])
	return int64(binary.LittleEndian.Uint32(b[:])), err
}

// field reads a string that follows its length. A long one, such as cover art, is passed over.
func (p *oggPages) field() (string, error) {
	size, err := p.number()
	switch {
	case err != nil:
		return "", err
	case size > p.body.N:
		return "", errOggCap
	case size > maxComment:
		return "", discard(p, size)
	}
	return p.take(size)
}

// comments takes the first artist and the first title, as Icecast's status page does, and stops once it has both.
func (p *oggPages) comments() (artist, title string, err error) {
	if _, err := p.field(); err != nil { // the encoder's name
		return "", "", err
	}
	count, err := p.number()
	for ; err == nil && count > 0 && (artist == "" || title == ""); count-- {
		var comment string
		comment, err = p.field()
		switch key, value, _ := strings.Cut(comment, "="); {
		case artist == "" && strings.EqualFold(key, "artist"):
			artist = value
		case title == "" && strings.EqualFold(key, "title"):
			title = value
		}
	}
	return artist, title, err
}
