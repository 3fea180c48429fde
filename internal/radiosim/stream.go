package radiosim

import (
	"cmp"
	"strconv"
	"time"
)

const (
	// burstBlocks is what Icecast's 64 KB burst holds at the default metaint. Counting in blocks
	// keeps a mount with a small metaint cheap.
	burstBlocks = 4
	streamTick  = 100 * time.Millisecond
	maxBlock    = 255 * 16

	preRollLength = 30 * time.Second
	preRollText   = "StreamTitle='';StreamUrl='';adw_ad='true';durationMilliseconds='30000';adId='4711';insertionType='preroll';"
)

// stream is one listener's place in a mount.
type stream struct {
	server  *Server
	mount   *mount
	metaInt int // 0 without ICY blocks
	burst   int
	chunked bool
	began   time.Time

	sinceBlock int
	blocks     int
	announced  bool
	title      string
	oggPages   uint32
	parts      [][]byte
}

func (s *Server) newStream(m *mount, wantsMetadata bool) *stream {
	metaInt := cmp.Or(m.MetaInt, 16000)
	switch {
	case s.kind == Shoutcast1, s.kind == Shoutcast2 && s.config.Old:
		metaInt = cmp.Or(m.MetaInt, 8192)
	case s.kind == Shoutcast2:
		metaInt = cmp.Or(m.MetaInt, 16384)
	}
	st := &stream{server: s, mount: m, chunked: s.chunked(), began: time.Now()}
	if !m.NoBurst {
		// Audio follows the last block, as it does in a live stream.
		st.burst = burstBlocks*metaInt + metaInt/2
	}
	if wantsMetadata && !m.NoMetadata && !m.Codec.isOgg() {
		st.metaInt = metaInt
	}
	return st
}

// play sends the burst, then keeps to the bitrate until the client leaves, the mount goes or time is up.
func (st *stream) play(x *exchange, head []byte) {
	st.parts = append(make([][]byte, 0, 3*burstBlocks), head)
	if st.mount.Codec.isOgg() {
		st.addOggHeaders()
	}
	st.addAudio(st.burst)
	for x.send(st.parts...) && x.pause(streamTick, x.gone) && st.refresh() {
		st.parts = st.parts[:0]
		st.addAudio(st.mount.bitrate() * 1000 / 8 / int(time.Second/streamTick))
	}
}

func (st *stream) refresh() bool {
	st.server.mu.RLock()
	defer st.server.mu.RUnlock()
	st.mount = st.server.mount(st.mount.path)
	return st.mount != nil && !st.mount.OffAir
}

func (st *stream) addAudio(n int) {
	for n > 0 {
		piece := st.server.audio.filler[:min(n, len(st.server.audio.filler))]
		if st.metaInt > 0 {
			piece = piece[:min(len(piece), st.metaInt-st.sinceBlock)]
		}
		if st.mount.Codec.isOgg() {
			st.addOggPage(piece)
		} else {
			st.add(piece)
		}
		n -= len(piece)
		if st.sinceBlock += len(piece); st.sinceBlock == st.metaInt {
			st.add(st.nextBlock())
			st.sinceBlock = 0
		}
	}
}

func (st *stream) add(part []byte) {
	if st.chunked {
		size := append(strconv.AppendInt(nil, int64(len(part)), 16), '\r', '\n')
		st.parts = append(st.parts, size, part, []byte("\r\n"))
		return
	}
	st.parts = append(st.parts, part)
}

func (st *stream) nextBlock() []byte {
	st.blocks++
	m := st.mount
	switch {
	case m.PreRoll && time.Since(st.began) < preRollLength:
		return padBlock(preRollText)
	case st.blocks <= m.ZeroBlocks:
		return []byte{0}
	case st.blocks <= m.ZeroBlocks+m.IntroBlocks:
		return icyBlock("")
	}
	title := m.streamTitle(time.Now())
	if st.announced && title == st.title {
		return []byte{0}
	}
	st.announced, st.title = true, title
	return icyBlock(title)
}

// icyBlock escapes nothing.
func icyBlock(title string) []byte { return padBlock("StreamTitle='" + title + "';") }

// padBlock, like Icecast, pads a text that fills its last 16 bytes with 16 more.
func padBlock(text string) []byte {
	size := min(len(text)/16*16+16, maxBlock)
	block := make([]byte, 1+size)
	block[0] = byte(size / 16)
	copy(block[1:], text)
	return block
}
