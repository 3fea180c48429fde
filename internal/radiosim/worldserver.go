package radiosim

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// Refusals and deaths are kept to small hosts, so that one draw cannot take out a tenth of a world.
const (
	smallHost    = 20
	platformSize = 300 // an origin with more mounts than this has software of its own
)

// The ways in which an operator refuses the bot.
const (
	byPassword = "password-on-address"
	byRobots   = "robots"
	byTag      = "x-robots-tag"
)

// operator runs all the origins on one address. One who refuses does so on them all, and has no
// fault that could hide the refusal.
type operator struct {
	rng                     *rand.Rand
	titles                  *programmes
	small, single, fullSize bool
	refusal                 string
	locked                  bool // a mount has the password
}

func newOperator(rng *rand.Rand, titles *programmes, sites []*site) *operator {
	stations := 0
	for _, s := range sites {
		for _, p := range s.paths {
			stations += len(p.stations)
		}
	}
	o := &operator{rng: rng, titles: titles, small: stations <= smallHost, single: len(sites) == 1}
	if o.small && o.chance(3) {
		o.refusal = []string{byPassword, byRobots, byTag}[rng.IntN(3)]
	}
	return o
}

func (o *operator) chance(percent int) bool { return o.rng.IntN(100) < percent }

// build makes a site's server and fills in its stations. It returns nil for a dead site.
func (o *operator) build(s *site, stations []WorldStation) *Server {
	paths := slices.SortedFunc(maps.Values(s.paths), func(a, b *listedPath) int { return strings.Compare(a.path, b.path) })
	var b *siteBuilder
	if o.refusal != "" || !o.small || !o.chance(4) {
		b = o.newSiteBuilder(s, paths)
	}
	stalls := b != nil && o.fullSize && o.refusal == "" && o.small && o.chance(4)
	for _, p := range paths {
		truth := WorldStation{Kind: "dead", Expect: ExpectUnreachable, TitleAt: noTitle}
		if stalls {
			truth.Kind = "stalls"
			b.server.Configure(func(c *Config) { c.Stall = true })
		} else if b != nil {
			truth = b.place(p)
		}
		for _, i := range p.stations {
			truth.ID, truth.URL = stations[i].ID, stations[i].URL
			stations[i] = truth
		}
	}
	if b == nil {
		return nil
	}
	return b.server
}

func (o *operator) newSiteBuilder(s *site, paths []*listedPath) *siteBuilder {
	kind := o.chooseKind(paths)
	b := &siteBuilder{operator: o, server: NewServer(kind), base: s.scheme + "://" + s.address.String(), refusal: o.refusal}
	b.plans, b.sids = map[string]mountPlan{}, map[int]bool{}
	b.server.SetRetention(false)
	b.server.Configure(func(c *Config) { b.label = joinLabels(kindLabels[kind], o.chooseTrait(kind, c)) })
	for _, p := range paths {
		b.sids[sidInPath(b.streamPath(p))] = true
	}

	// The stock file allows /public/, which would leave a stream there open.
	public := slices.ContainsFunc(paths, func(p *listedPath) bool { return strings.HasPrefix(p.path, "/public/") })
	switch {
	case o.refusal == byRobots:
		b.server.SetRobots("User-agent: TunepingBot\nDisallow: /\n")
	case kind == AzuraCast && o.refusal == "" && o.small && o.single && !public && o.chance(60):
		b.refusal = "stock-robots"
	case kind == AzuraCast, kind == Web && o.chance(30):
		b.server.SetRobots("User-agent: *\nDisallow: /wp-login.php\n")
	}
	if o.refusal == byTag {
		b.server.SetHeader(AllPaths, "X-Robots-Tag", "noindex")
	}
	return b
}

var kindLabels = map[Kind]string{
	Icecast: "icecast", Icecast25: "icecast-2.5", IcecastKH: "icecast-kh", Shoutcast1: "shoutcast-1",
	Shoutcast2: "shoutcast-2", AzuraCast: "azuracast", RSAS: "rsas", Web: "web",
}

func (o *operator) chooseKind(paths []*listedPath) Kind {
	some := func(match func(*listedPath) bool) bool { return slices.ContainsFunc(paths, match) }
	ogg := some(func(p *listedPath) bool { return p.codec().isOgg() })
	switch {
	case some((*listedPath).isHLS), len(paths) > platformSize:
		return Web
	case some(func(p *listedPath) bool { return strings.HasPrefix(azuraPrefix(p.path), "/listen/") }):
		return AzuraCast
	case !ogg && !some(func(p *listedPath) bool { return !p.isRoot() }) && o.chance(25):
		return Shoutcast1
	case !ogg && some(func(p *listedPath) bool { return p.isRoot() || sidInPath(p.path) > 0 || strings.Contains(p.path, ";") }):
		return Shoutcast2
	}
	switch draw := o.rng.IntN(100); {
	case draw < 45:
		return Icecast
	case draw < 65:
		return IcecastKH
	case draw < 70:
		return Icecast25
	case draw < 74:
		return RSAS
	case draw < 82 && !ogg:
		return Shoutcast2
	}
	return Web
}

// chooseTrait gives a server at most one departure from how it is installed, and names it.
func (o *operator) chooseTrait(kind Kind, c *Config) string {
	for _, trait := range []struct {
		label   string
		percent int
		applies bool
		setting *bool
	}{
		{"no-status-page", 8, kind != Web, &c.NoStatusPage},
		{"no-status-json", 25, kind == Icecast25, &c.NoStatusJSON},
		{"no-status-json", 3, kind == Icecast, &c.NoStatusJSON},
		{"copied-status-json", 60, kind == IcecastKH, &c.CopiedStatusJSON},
		{"chunked", 25, kind == IcecastKH || kind == Web, &c.Chunked},
		{"no-ranges", 10, kind == Web, &c.NoRanges},
		{"seven-for-all", 20, kind == Shoutcast1, &c.SevenForAll},
		{"hide-stats", 8, kind == Shoutcast2, &c.HideStats},
		{"three-spaces", 3, kind == Shoutcast2, &c.ThreeSpaces},
		{"old", 5, kind == Shoutcast2, &c.Old},
		{"health-password", 25, kind == RSAS, &c.HealthPassword},
	} {
		if trait.applies && o.chance(trait.percent) {
			*trait.setting = true
			return trait.label
		}
	}
	return ""
}

func joinLabels(labels ...string) string {
	return strings.Join(slices.DeleteFunc(labels, func(label string) bool { return label == "" }), "/")
}
