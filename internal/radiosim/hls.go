package radiosim

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// HLSKind is where an HLS stream keeps its titles.
type HLSKind int

// The kinds of HLS.
const (
	NoHLS            HLSKind = iota
	HLSExtinf                // #EXTINF:10,Artist - Title
	HLSAttributes            // #EXTINF:10,title="..",artist="..",url="..", as iHeart writes it
	HLSPackedAAC             // in a second ID3 tag, after one with a time stamp and an audio frame
	HLSMpegTS                // in ID3 on a PID of its own
	HLSFragmentedMP4         // in ID3 in an emsg box
	HLSUntitled              // nowhere; the playlist says "no desc"
)

const (
	segmentLength  = 10 * time.Second
	listedSegments = 3
	keptSegments   = 12
	playlistType   = "application/vnd.apple.mpegurl"
)

func (k HLSKind) container() (extension, contentType string) {
	switch k {
	case HLSMpegTS:
		return ".ts", "video/mp2t"
	case HLSFragmentedMP4:
		return ".m4s", "audio/mp4"
	default:
		return ".aac", "audio/aac"
	}
}

func newestSegment() int64 { return time.Now().Unix()/int64(segmentLength/time.Second) - 1 }

func segmentStart(number int64) time.Time {
	return time.Unix(number*int64(segmentLength/time.Second), 0)
}

func (m *mount) segmentTitle(number int64) string {
	if m.NoMetadata {
		return ""
	}
	return m.streamTitle(segmentStart(number))
}

// hlsFile is the relative URL of one of a mount's files, which is named after the mount and a "_".
func (m *mount) hlsFile(name string) string {
	return (&url.URL{Path: m.path[strings.LastIndexByte(m.path, '/')+1:] + "_" + name}).String()
}

func (m *mount) hlsEntry() Response {
	if !m.Master {
		return m.mediaPlaylist()
	}
	token := "?token=" + strconv.FormatInt(time.Now().UnixNano(), 36)
	return Text(playlistType, "#EXTM3U\n#EXT-X-VERSION:3\n"+
		"#EXT-X-STREAM-INF:BANDWIDTH=140800,CODECS=\"mp4a.40.2\"\n"+m.hlsFile("high.m3u8")+token+"\n"+
		"#EXT-X-STREAM-INF:BANDWIDTH=52800,CODECS=\"mp4a.40.5\"\n"+m.hlsFile("low.m3u8")+token+"\n")
}

func (m *mount) accepts(token string) bool {
	issued, err := strconv.ParseInt(token, 36, 64)
	return err == nil && (m.TokenLife == 0 || time.Since(time.Unix(0, issued)) < m.TokenLife)
}

func (m *mount) mediaPlaylist() Response {
	first, version, initialization := newestSegment()-listedSegments+1, 3, ""
	if m.HLS == HLSFragmentedMP4 {
		version, initialization = 7, `#EXT-X-MAP:URI="`+m.hlsFile("init.mp4")+"\"\n"
	}
	body := fmt.Appendf(nil, "#EXTM3U\n#EXT-X-VERSION:%d\n#EXT-X-TARGETDURATION:10\n#EXT-X-MEDIA-SEQUENCE:%d\n%s", version, first, initialization)
	extension, _ := m.HLS.container()
	for number := first; number < first+listedSegments; number++ {
		body = fmt.Appendf(body, "#EXTINF:10,%s\n%s\n", m.extinf(number), m.hlsFile(strconv.FormatInt(number, 10)+extension))
	}
	return Text(playlistType, string(body))
}

var oneLine = strings.NewReplacer("\r", " ", "\n", " ").Replace

func (m *mount) extinf(number int64) string {
	text := oneLine(m.segmentTitle(number))
	switch {
	case m.HLS == HLSUntitled:
		return "no desc"
	case m.HLS == HLSExtinf:
		return text
	case m.HLS == HLSAttributes && text != "":
		artist, title := splitTitle(strings.ReplaceAll(text, `"`, `\"`))
		return `title="` + title + `",artist="` + artist + `",url="song_spot=\"M\" MediaBaseId=\"0\" itunesTrackId=\"0\" ` +
			`amgTrackId=\"-1\" TAID=\"0\" TPID=\"0\" cartcutId=\"0\" amgArtworkURL=\"null\" length=\"00:04:00\" unsID=\"-1\" spotInstanceId=\"-1\""`
	}
	return ""
}

// hlsPage answers for variants and segments.
func (d web) hlsPage(s *Server, path string, r Request) (page, bool) {
	before, after, ok := strings.CutLast(path, "_")
	if !ok {
		return page{}, false
	}
	m, name := s.mount(before), after
	if m == nil || m.HLS == NoHLS {
		return page{}, false
	}
	if why, refused := m.refusal(); refused {
		return d.refuse(why), true
	}
	extension, contentType := m.HLS.container()
	digits, isSegment := strings.CutSuffix(name, extension)
	number, err := strconv.ParseInt(digits, 10, 64)
	switch isVariant := m.Master && (name == "high.m3u8" || name == "low.m3u8"); {
	case isVariant && m.accepts(r.param("token")):
		return m.mediaPlaylist().page(d.frame()), true
	case isVariant:
		return Response{Status: http.StatusForbidden, Body: "token expired"}.page(d.frame()), true
	case name == "init.mp4" && m.HLS == HLSFragmentedMP4:
		return d.file(s, r, contentType, mp4Initialization(), nil), true
	case isSegment && err == nil && number <= newestSegment() && number > newestSegment()-keptSegments:
		head, tail := m.segment(number)
		return d.file(s, r, contentType, head, tail), true
	}
	return page{}, false
}

// file serves head and tail as one, or the part that Range asks for.
func (d web) file(s *Server, r Request, contentType string, head, tail []byte) page {
	p, size := d.frame(), len(head)+len(tail)
	p.status = http.StatusOK
	p.headers += dateLine() + "Content-Type: " + contentType + "\r\n"
	from, to, ranged := byteRange(r.Range, size)
	switch {
	case s.config.NoRanges || !ranged:
		from, to = 0, size
	case from >= size:
		p.status, from, to = http.StatusRequestedRangeNotSatisfiable, 0, 0
		p.headers += fmt.Sprintf("Content-Range: bytes */%d\r\n", size)
	default:
		p.status = http.StatusPartialContent
		p.headers += fmt.Sprintf("Content-Range: bytes %d-%d/%d\r\n", from, to-1, size)
	}
	if !s.config.NoRanges {
		p.headers += "Accept-Ranges: bytes\r\n"
	}
	p.headers += "Content-Length: " + strconv.Itoa(to-from) + "\r\n"
	p.body = string(head[min(from, len(head)):min(to, len(head))])
	p.tail = tail[max(from-len(head), 0):max(to-len(head), 0)]
	return p
}

// byteRange reads "bytes=A-B" or "bytes=A-". The result's end is exclusive.
func byteRange(header string, size int) (from, to int, ok bool) {
	span, isBytes := strings.CutPrefix(header, "bytes=")
	first, last, isSpan := strings.Cut(span, "-")
	from, err := strconv.Atoi(first)
	if !isBytes || !isSpan || err != nil {
		return 0, 0, false
	}
	if last == "" {
		return from, size, true
	}
	to, err = strconv.Atoi(last)
	return from, min(to, size-1) + 1, err == nil && to >= from
}
