package radiosim

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

const shoutcastPlaylist = "/listen.pls"

var playlistFormats = map[string]func(...string) Response{"pls": PLS, "m3u": M3U, "asx": ASX, "xspf": XSPF}

// extension ignores what follows a ";", which is only there to please browsers.
func (p *listedPath) extension() string {
	if strings.Contains(p.path, ";") {
		return ""
	}
	return strings.ToLower(strings.TrimPrefix(path.Ext(p.path), "."))
}

func (p *listedPath) isHLS() bool { return p.record.HLS != 0 || p.extension() == "m3u8" }

func (p *listedPath) isPlaylist() bool { return playlistFormats[p.extension()] != nil && !p.isHLS() }

// isRoot says whether the path is one of the ways to SHOUTcast's first stream.
func (p *listedPath) isRoot() bool {
	return !slices.ContainsFunc(p.spellings, func(path string) bool {
		return path != "/" && path != shoutcastPlaylist && !strings.HasPrefix(path, "/;")
	})
}

func (p *listedPath) codec() Codec {
	listed, extension := strings.ToUpper(p.record.Codec), p.extension()
	switch {
	case p.isHLS(), strings.HasPrefix(listed, "AAC"):
		return AAC
	case listed == "OPUS", extension == "opus":
		return Opus
	case listed == "FLAC", extension == "flac":
		return FLAC
	case listed == "OGG", extension == "ogg":
		return Vorbis
	}
	return MP3
}

func (b *siteBuilder) isShoutcast() bool {
	return b.server.kind == Shoutcast1 || b.server.kind == Shoutcast2
}

// streamPath is the mount that a path reaches by itself, with SHOUTcast's aliases made one.
func (b *siteBuilder) streamPath(p *listedPath) string {
	if !b.isShoutcast() {
		return p.path
	}
	path, _, _ := strings.Cut(p.path, ";")
	switch sid := sidInPath(path); {
	case sid == 1, p.isRoot():
		return "/"
	case sid > 1:
		return "/stream/" + strconv.Itoa(sid) + "/"
	}
	return path
}

// route puts any playlist or redirect at p, and returns the path of the mount that p leads to.
func (b *siteBuilder) route(p *listedPath) (mount, label string) {
	name := "radiosim-" + strconv.Itoa(b.titles.issued)
	var front Response
	switch mount = "/" + name; {
	case p.isPlaylist():
		if b.isShoutcast() && p.isRoot() {
			mount = "/"
		} else if b.server.kind == AzuraCast {
			mount = "/listen/" + name + "/radio"
		}
		front, label = b.playlist(p.extension(), mount)
	case !b.isShoutcast() && b.server.kind != AzuraCast && b.chance(4):
		if p.isHLS() {
			mount += "/index.m3u8"
		}
		front, label = Redirect(b.base+mount+"?session=1"), "redirect"
	default:
		return b.streamPath(p), ""
	}
	for _, spelling := range p.spellings {
		b.server.Override(spelling, front)
	}
	return mount, label
}

func (b *siteBuilder) playlist(format, mount string) (Response, string) {
	write := playlistFormats[format]
	switch draw := b.rng.IntN(100); {
	case b.server.kind == Shoutcast1: // which speaks HTTP for this one file
		return Response{Status: 200, Raw: "HTTP/1.0 200 OK\r\ncontent-type:audio/x-scpls\r\n\r\n" + PLS(b.base+mount).Body}, format
	case draw < 8 && format == "pls":
		return Text("text/html", M3U(b.base+mount).Body), "mislabelled-" + format
	case draw < 8:
		return Text("application/octet-stream", PLS(b.base+mount).Body), "mislabelled-" + format
	case draw < 14:
		inner := strings.TrimSuffix(mount, "/") + "/inner.m3u"
		b.server.Override(inner, M3U(b.base+mount))
		return write(b.base + inner), "nested-" + format
	}
	return write(b.base + mount), format
}
