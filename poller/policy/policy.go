// Package policy holds the numbers that Tuneping promises station operators, and the pure rules built on them.
// The scheduler and the public /bot page read the same constants, and no flag changes them.
package policy

import "time"

// RobotsToken is the bot's name in robots.txt, X-Robots-Tag and its User-Agent.
const RobotsToken = "TunepingBot"

// How often a station is read.
const (
	StatusInterval   = 20 * time.Second
	StreamInterval   = 60 * time.Second
	FollowedInterval = 30 * time.Second
	// IdleInterval applies once a title has not changed for IdleAfter.
	IdleInterval = 5 * time.Minute
	IdleAfter    = 30 * time.Minute
	// JitterPercent is how far either way an interval strays at random.
	JitterPercent = 10
	// MaxFollowed is how many stations may have FollowedInterval.
	MaxFollowed = 50
)

// What a read may cost.
const (
	// StreamReadBytes is the audio before the first metadata block of a default Icecast mount.
	// No status page may cost a station more than this a minute.
	StreamReadBytes = 16_000
	// StreamWireBytes is the most that such a read puts on the wire.
	StreamWireBytes = 26_000
	// SegmentBytes is how much of an HLS segment is read. With what is still in flight from a server
	// that ignores Range, that stays within SegmentWireBytes.
	SegmentBytes     = 28_000
	SegmentWireBytes = 32_000
)

// Connections.
const (
	ConnectionsPerAddress = 2
	ConnectTimeout        = 5 * time.Second
	RequestTimeout        = 10 * time.Second
	MaxRedirects          = 5
)

// Finding a status page.
const (
	MaxDiscoveryURLs = 3
	// MissMemory is how long a status page that is absent, or of no use to a station, is left alone.
	MissMemory = 7 * 24 * time.Hour
	// MaxDisagreements is how many stream reads in a row may contradict a status page before it is dropped.
	MaxDisagreements = 3
)

// Backing off.
const (
	FirstBackoff = time.Minute
	MaxBackoff   = 24 * time.Hour
	RetireAfter  = 7 * 24 * time.Hour
	// An address that was answering and then times out TimeoutsBeforePause times in a row rests for AddressPause.
	TimeoutsBeforePause = 5
	AddressPause        = time.Hour
)

// Noticing an opt-out.
const (
	RobotsRefresh = 12 * time.Hour
	// StreamCheck is how often a stream is opened although its title comes from elsewhere, or it carries none.
	StreamCheck = 12 * time.Hour
	// RequestTakesEffect is when a request left on /bot becomes an opt-out, unless the admin rejected it.
	RequestTakesEffect = 20 * time.Hour
	OptOutWithin       = 24 * time.Hour
)

// How long a stream may go without a title before it is opened only every StreamCheck.
const (
	// AdvertPatience is short because each read of a pre-roll may count as an advert heard.
	AdvertPatience = 30 * time.Minute
	// SegmentPatience allows for a few HLS segments without a tag.
	SegmentPatience = 3 * time.Minute
	BlankPatience   = 6 * time.Hour
)

// How long the connection log is kept.
const (
	KeepConnections  = 7 * 24 * time.Hour
	KeepHourlyTotals = 30 * 24 * time.Hour
)

// StreamEvery is the interval between in-stream reads of a title that has stood for unchanged.
func StreamEvery(followed bool, unchanged time.Duration) time.Duration {
	switch {
	case unchanged >= IdleAfter:
		return IdleInterval
	case followed:
		return FollowedInterval
	default:
		return StreamInterval
	}
}

// StatusEvery is the interval between fetches of a status page that costs bytes and serves streams,
// the newest of whose titles has stood for unchanged.
func StatusEvery(bytes, streams int, unchanged time.Duration) time.Duration {
	every := StatusInterval
	if unchanged >= IdleAfter {
		every = IdleInterval
	}
	// The limit holds for the shortest interval that jitter can make.
	return max(every, time.Minute*time.Duration(bytes)/time.Duration(StreamReadBytes*max(streams, 1))*100/(100-JitterPercent))
}

// Backoff is the wait after the given number of failures in a row.
func Backoff(failures int) time.Duration {
	wait := FirstBackoff
	for ; failures > 1 && wait < MaxBackoff; failures-- {
		wait *= 2
	}
	return min(wait, MaxBackoff)
}

// Jitter moves d by up to JitterPercent either way. chance is uniform in [0, 1).
func Jitter(d time.Duration, chance float64) time.Duration {
	return d + time.Duration(float64(d)*(2*chance-1)*JitterPercent/100)
}

// Before is Jitter for a deadline: it only ever shortens d.
func Before(d time.Duration, chance float64) time.Duration {
	return Jitter(d, chance/2)
}

// UserAgent names one instance: by its /bot page, or by its contact where it has no public URL.
func UserAgent(version, publicURL, contact string) string {
	agent := RobotsToken + "/" + version
	switch {
	case publicURL != "":
		return agent + " (+" + publicURL + "/bot)"
	case contact != "":
		return agent + " (+mailto:" + contact + ")"
	default:
		return agent
	}
}
