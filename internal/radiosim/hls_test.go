package radiosim

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/bits"
	"net/url"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const index = "/live/index.m3u8"

// entries resolves the URLs of an M3U playlist that was fetched from base.
func entries(base, playlist string) []string {
	var targets []string
	for line := range strings.Lines(playlist) {
		if line[0] != '#' {
			targets = append(targets, must(must(url.Parse(base)).Parse(strings.TrimSpace(line))).String())
		}
	}
	return targets
}

// readID3 returns the frames of the tag at the start of data, and what follows it.
func readID3(data string) (frames map[string]string, rest string) {
	size := func(b string) int { return int(b[0])<<21 | int(b[1])<<14 | int(b[2])<<7 | int(b[3]) }
	if !strings.HasPrefix(data, "ID3\x04") {
		return nil, data
	}
	frames, end := map[string]string{}, 10+size(data[6:])
	for tag := data[10:end]; tag != ""; tag = tag[10+size(tag[4:]):] {
		frames[tag[:4]] = tag[10 : 10+size(tag[4:])]
	}
	return frames, data[end:]
}

func id3Title(data string) string {
	frames, _ := readID3(data)
	if frames == nil {
		return ""
	}
	text := func(id string) string { return strings.TrimSuffix(strings.TrimPrefix(frames[id], "\x03"), "\x00") }
	return text("TPE1") + " - " + text("TIT2")
}

func titleInAAC(t *testing.T, segment string) string {
	frames, rest := readID3(segment)
	contains(t, frames["PRIV"], "transportStreamTimestamp\x00")
	equal(t, "frames in the first tag", len(frames), 1)
	equal(t, "sync word", rest[:2], "\xff\xf1")
	return id3Title(rest[int(rest[3]&3)<<11|int(rest[4])<<3|int(rest[5]>>5):])
}

func titleInTS(t *testing.T, segment string) string {
	streams, counters := map[int]string{}, map[int]byte{}
	pidAt := func(b string) int { return int(b[0]&0x1f)<<8 | int(b[1]) }
	for ; segment != ""; segment = segment[188:] {
		pid, payload := pidAt(segment[1:]), segment[4:188]
		if last, seen := counters[pid]; segment[0] != 0x47 || seen && segment[3]&15 != (last+1)&15 {
			t.Fatalf("packet out of step: % x", segment[:4])
		}
		if segment[3]&0x20 != 0 {
			payload = payload[1+payload[0]:]
		}
		if counters[pid] = segment[3] & 15; len(streams[pid]) < 8192 {
			streams[pid] += payload
		}
	}
	table := func(pid int) string {
		section := []byte(streams[pid][1 : 4+streams[pid][3]])
		content := string(section[8 : len(section)-4])
		for i, b := range section {
			section[i] = bits.Reverse8(b)
		}
		equal(t, "CRC residue", crc32.ChecksumIEEE(section), 0xffffffff)
		return content
	}
	pmt := table(pidAt(table(0)[2:]))
	for entry := pmt[4+pmt[3]:]; entry != ""; entry = entry[5+entry[4]:] {
		if unit := streams[pidAt(entry[1:])]; entry[0] == 0x15 && unit != "" {
			equal(t, "PES length", int(binary.BigEndian.Uint16([]byte(unit[4:]))), len(unit)-6)
			return id3Title(unit[9+unit[8]:])
		}
	}
	return ""
}

func titleInMP4(t *testing.T, segment string) (title string) {
	var names string
	for segment != "" {
		size := binary.BigEndian.Uint32([]byte(segment[:4]))
		if names += segment[4:8]; segment[4:8] == "emsg" {
			title = id3Title(strings.TrimPrefix(segment[32:size], "https://aomedia.org/emsg/ID3\x00\x00"))
		}
		segment = segment[size:]
	}
	equal(t, "boxes", names, "stypemsgmoofmdat")
	return title
}

var segmentReaders = map[HLSKind]func(*testing.T, string) string{HLSPackedAAC: titleInAAC, HLSMpegTS: titleInTS, HLSFragmentedMP4: titleInMP4}

func TestSegmentsHoldTheTitleAtTheirStart(t *testing.T) {
	for kind, read := range segmentReaders {
		simulate(t, Web, func(t *testing.T, n *Network, s *Server) {
			s.SetMount(index, Mount{HLS: kind})
			s.SetTitle(index, "A - Old")
			time.Sleep(5 * time.Second)
			s.SetTitle(index, awkward)
			time.Sleep(15 * time.Second)
			playlist := get(t, n, index).body
			contains(t, playlist, "#EXTINF:10,\nindex.m3u8_")
			segments := entries(index, playlist)
			for i, want := range []string{"A - Old", "A - Old", awkward} {
				segment := get(t, n, segments[i]).body
				equal(t, "title", read(t, segment), want)
				equal(t, "size in tens of KB", len(segment)/10000, 16)
			}
			time.Sleep(10 * time.Second)
			equal(t, "slid", entries(index, get(t, n, index).body)[0], segments[1])
			time.Sleep(5 * time.Minute)
			equal(t, "old segment", get(t, n, segments[2]).status, 404)
		})
	}
}

func TestAnyTitleSurvivesASegment(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		title := "A - " + rapid.StringN(0, 400, 1000).Draw(rt, "title")
		for kind, read := range segmentReaders {
			head, tail := (&mount{HLS: kind, Title: title}).segment(rapid.Int64Range(0, 1e9).Draw(rt, "number"))
			if got := read(t, string(head)+string(tail)); got != title {
				rt.Fatalf("kind %d gave %q", kind, got)
			}
		}
	})
}

func TestTitlesInThePlaylist(t *testing.T) {
	for kind, want := range map[HLSKind]string{
		HLSExtinf:     "#EXTINF:10," + awkward + "\n",
		HLSAttributes: `#EXTINF:10,title="<Paper>, Ferry",artist="Brüme & \"Vale\"",url="song_spot=\"M\" `,
		HLSUntitled:   "#EXTINF:10,no desc\n",
	} {
		simulate(t, Web, func(t *testing.T, n *Network, s *Server) {
			s.SetMount(index, Mount{HLS: kind, Title: awkward})
			playlist := get(t, n, index).body
			contains(t, playlist, want)
			equal(t, "title in a segment", titleInAAC(t, get(t, n, entries(index, playlist)[2]).body), "")
		})
	}
}

func TestVariantsExpire(t *testing.T) {
	simulate(t, Web, func(t *testing.T, n *Network, s *Server) {
		s.SetMount(index, Mount{HLS: HLSExtinf, Title: "A - B", Master: true, TokenLife: time.Minute})
		variants := entries(index, get(t, n, index).body)
		time.Sleep(59 * time.Second)
		contains(t, get(t, n, variants[0]).body, "#EXTINF:10,A - B\n")
		equal(t, "segment", get(t, n, entries(variants[1], get(t, n, variants[1]).body)[0]).status, 200)
		time.Sleep(time.Second)
		equal(t, "expired", get(t, n, variants[0]).status, 403)
		equal(t, "renewed", get(t, n, entries(index, get(t, n, index).body)[0]).status, 200)
	})
}

func TestRanges(t *testing.T) {
	simulate(t, Web, func(t *testing.T, n *Network, s *Server) {
		s.SetMount(index, Mount{HLS: HLSPackedAAC, Title: "A - B"})
		segment := entries(index, get(t, n, index).body)[0]
		whole := get(t, n, segment).body
		for span, want := range map[string][2]int{"0-9": {0, 10}, "0-32767": {0, 32768}, "5000-": {5000, len(whole)}, "3-999999": {3, len(whole)}} {
			part := get(t, n, segment, "range: bytes="+span+"\r\n")
			equal(t, span, fmt.Sprint(part.status, part.header["Content-Range"]), fmt.Sprintf("206 [bytes %d-%d/%d]", want[0], want[1]-1, len(whole)))
			equal(t, "the right bytes", part.body == whole[want[0]:want[1]], true)
		}
		equal(t, "past the end", get(t, n, segment, "Range: bytes=999999-\r\n").status, 416)
		s.Configure(func(c *Config) { c.NoRanges = true })
		equal(t, "ignored", len(get(t, n, segment, "Range: bytes=0-9\r\n").body), len(whole))
		equal(t, "recorded", s.Requests()[s.Count()-1].Range, "bytes=0-9")
	})
}
