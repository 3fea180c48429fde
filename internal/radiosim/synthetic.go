package radiosim

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// syntheticHosts is how many addresses 127.10.x.y offers with y from 1 to 250.
const syntheticHosts = 256 * 250

// SyntheticDirectory invents n records that look like the real directory's, on addresses 127.10.x.y
// and ports 28000+n for http and 29000+n for https. Most hosts have one station and a few have
// hundreds. Some records share a URL, and some are playlists, HLS or Ogg.
func SyntheticDirectory(n int, seed uint64) []DirectoryRecord {
	v := newInventor(seed)
	records := make([]DirectoryRecord, 0, max(n, 0))
	for host := 0; len(records) < n; host++ {
		ip := fmt.Sprintf("127.10.%d.%d", host%syntheticHosts/250, host%250+1)
		records = append(records, v.hostRecords(ip, min(hostSize(v.rng, n), n-len(records)))...)
	}
	v.rng.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	return records
}

func hostSize(rng *rand.Rand, total int) int {
	switch draw := rng.IntN(1000); {
	case draw < 650:
		return 1
	case draw < 950:
		return 2 + rng.IntN(4)
	case draw < 996:
		return 6 + rng.IntN(min(25, 1+total/20))
	default:
		return 1 + rng.IntN(min(600, 1+total/10))
	}
}

// hostRecords gives all of a host's URLs one look, as one piece of software would.
func (v *inventor) hostRecords(ip string, size int) []DirectoryRecord {
	rng := v.rng
	look, firstPort, secure := rng.IntN(100), rng.IntN(3), rng.IntN(100) < 57
	records := make([]DirectoryRecord, size)
	for i := range records {
		s := v.station()
		r := DirectoryRecord{StationUUID: s.ID, Name: s.Name, Codec: string(s.Codec), Bitrate: s.Bitrate, CountryCode: s.Country}
		name, port := s.Tags[0]+strconv.Itoa(i+1), firstPort
		var path string
		switch draw := rng.IntN(100); {
		case look < 8:
			path, r.HLS, r.Codec = "/"+name+pick(rng, "/index|/playlist|/master")+".m3u8", 1, "AAC"
		case look < 15:
			path = "/listen/" + name + "/radio.mp3"
		case look < 35 && size < 32:
			path, port = pick(rng, "/|/;|/;|/;stream.mp3|/stream|/stream/1/|/stream/2/|/listen.pls"), firstPort+i
		case draw < 8:
			path = "/" + name + pick(rng, ".pls|.pls|.pls|.m3u|.m3u|.m3u|.asx|.xspf")
		case draw < 11:
			path, r.Codec = "/"+name+pick(rng, ".ogg|.ogg|.opus|.flac"), "OGG"
		default:
			path = "/" + name + pick(rng, "||."+strings.ToLower(r.Codec)+"|/stream")
		}
		if r.URL = fmt.Sprintf("http://%s:%d%s", ip, 28000+port, path); secure {
			r.URL = fmt.Sprintf("https://%s:%d%s", ip, 29000+port, path)
		}
		if i > 0 && rng.IntN(100) < 20 {
			twin := records[rng.IntN(i)]
			r.URL, _, _ = strings.Cut(twin.URL, "?")
			r.URL, r.Codec, r.HLS = r.URL+pick(rng, "|||?ref=directory"), twin.Codec, twin.HLS
		}
		if rng.IntN(100) < 20 {
			r.Bitrate = 0
		}
		records[i] = r
	}
	return records
}
