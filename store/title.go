package store

// Kind says what a title is.
type Kind uint8

// The kinds of title. Their numbers are stored.
const (
	KindUnknown Kind = iota
	KindSong
	KindAd
	KindStation
)

func (k Kind) String() string {
	switch k {
	case KindSong:
		return "song"
	case KindAd:
		return "ad"
	case KindStation:
		return "station"
	default:
		return "unknown"
	}
}

// Title is what a station published, and what we make of it.
type Title struct {
	Raw  string // the bytes as published, in any encoding
	Text string // Raw repaired: valid UTF-8 on one line
	// Marked says that the server itself called it an advert.
	Marked bool
	Kind   Kind
	// Confident is false where the kind or the split is a guess.
	Confident bool
	// Artist and Name are set for a song only. ArtistKey and NameKey are their comparison keys:
	// titles with the same two keys are one track.
	Artist, Name       string
	Lead               string // Artist without its guests: the one that ArtistKey stands for
	ArtistKey, NameKey string
}
