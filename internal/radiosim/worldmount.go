package radiosim

import (
	"cmp"
	"strings"
	"time"
)

const worldMetaInt = 512

// siteBuilder puts the listed paths of one origin on its server.
type siteBuilder struct {
	*operator
	server  *Server
	base    string // the origin, as URLs start
	label   string
	refusal string
	plans   map[string]mountPlan // by mount, or by AzuraCast station
	sids    map[int]bool         // that are taken
	lastSID int
}

type mountPlan struct {
	Mount
	label string
}

func (b *siteBuilder) place(p *listedPath) WorldStation {
	path, via := b.route(p)
	key := path
	if b.server.kind == AzuraCast {
		key = cmp.Or(azuraPrefix(path), path)
	}
	plan, known := b.plans[key]
	if !known {
		plan = b.plan(p)
		b.plans[key] = plan
	}
	if b.server.mount(path) == nil {
		plan.Codec, plan.SID = p.codec(), b.sid(path)
		b.server.SetMount(path, plan.Mount)
	}

	m := b.server.mount(path)
	s := WorldStation{Expect: b.expect(m), TitleAt: noTitle}
	if s.Expect == Titled || s.Expect == Refuses {
		s.TitleAt = m.TitleAt
	}
	var codec string
	if m.Codec.isOgg() {
		codec = m.format()
	}
	s.Kind = joinLabels(b.label, via, codec, plan.label, b.refusal)
	return s
}

// sid is the number in the path, or else the lowest that no other path has.
func (b *siteBuilder) sid(path string) int {
	if sid := sidInPath(path); sid > 0 {
		return sid
	}
	for b.lastSID++; b.sids[b.lastSID]; {
		b.lastSID++
	}
	return b.lastSID
}

func (b *siteBuilder) plan(p *listedPath) mountPlan {
	m := Mount{
		Name: strings.Join(strings.Fields(p.record.Name), " "), Codec: p.codec(),
		MetaInt: worldMetaInt, UTF8: true, TitleAt: b.titles.next(b.rng),
	}
	if b.fullSize {
		m.MetaInt = 0
	}
	if rate := p.record.Bitrate; rate >= 16 && rate <= 320 {
		m.Bitrate = rate
	}
	var label string
	if p.isHLS() {
		m.HLS = []HLSKind{HLSExtinf, HLSAttributes, HLSAttributes, HLSPackedAAC, HLSPackedAAC, HLSMpegTS, HLSFragmentedMP4, HLSUntitled, HLSUntitled}[b.rng.IntN(9)]
		label = hlsLabels[m.HLS]
		if m.Master = b.chance(60); m.Master {
			m.TokenLife, label = time.Duration(2+b.rng.IntN(29))*time.Minute, label+"/master"
		}
	}
	switch {
	case b.refusal == byPassword && !b.locked:
		m.Password, b.locked, label = true, true, joinLabels(label, "password")
	case b.refusal == "":
		label = joinLabels(label, b.fault(&m))
	}
	return mountPlan{m, label}
}

var hlsLabels = map[HLSKind]string{
	HLSExtinf: "hls-extinf", HLSAttributes: "hls-attributes", HLSPackedAAC: "hls-aac",
	HLSMpegTS: "hls-ts", HLSFragmentedMP4: "hls-mp4", HLSUntitled: "hls-untitled",
}

// fault gives a mount at most one fault, and names it.
func (b *siteBuilder) fault(m *Mount) string {
	blocks, pages := m.HLS == NoHLS && !m.Codec.isOgg(), b.server.kind != Web
	switch {
	case b.chance(3):
		m.OffAir = true
		return "off-air"
	case b.chance(1):
		m.Full, m.Hidden = true, true // hidden, so that no page makes it half reachable
		return "full"
	case m.HLS == NoHLS && b.chance(5):
		m.NoMetadata = true
		return "no-metadata"
	case pages && b.chance(3):
		m.Hidden = true
		return "hidden"
	case pages && b.chance(2):
		m.PageTitle = "Stuck Page - " + coin(b.titles.issued-1) + " Leftover"
		return "wrong-page"
	case blocks && b.chance(3):
		m.ZeroBlocks = 1
		return "zero-block"
	case blocks && b.chance(1):
		m.IntroBlocks = 6
		return "intro"
	case blocks && b.chance(2):
		m.PreRoll = true
		return "pre-roll"
	}
	return ""
}

func (b *siteBuilder) expect(m *mount) Expectation {
	late := (m.PreRoll || m.IntroBlocks > 0) && !m.Codec.isOgg()
	switch {
	case b.refusal != "":
		return Refuses
	case m.OffAir, m.Full:
		return ExpectUnreachable
	case m.NoMetadata, m.HLS == HLSUntitled, late && !b.hasPage(m):
		return Untitled
	}
	return Titled
}

func (b *siteBuilder) hasPage(m *mount) bool {
	c := b.server.Config()
	switch {
	case c.NoStatusPage, c.HideStats, c.HealthPassword, b.server.kind == Web:
		return false
	case b.server.kind == Shoutcast1:
		return c.SevenForAll
	case b.server.kind == AzuraCast:
		return azuraPrefix(m.path) != ""
	}
	return true
}
