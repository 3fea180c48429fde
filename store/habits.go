package store

// Habits are what no single title of a station shows.
type Habits struct {
	TitleFirst bool     `json:"title_first,omitempty"`
	Prefixes   []string `json:"prefixes,omitempty"`
	Suffixes   []string `json:"suffixes,omitempty"`
	Slogans    []string `json:"slogans,omitempty"`
}

// Override is what the admin says of a station's habits. A nil field leaves that habit to be learned.
type Override struct {
	TitleFirst *bool     `json:"title_first,omitempty"`
	Prefixes   *[]string `json:"prefixes,omitempty"`
	Suffixes   *[]string `json:"suffixes,omitempty"`
	Slogans    *[]string `json:"slogans,omitempty"`
}

// StationHabits is all that is known of how one station writes its titles.
type StationHabits struct {
	Learned Habits   `json:"learned,omitzero"`
	Told    Override `json:"told,omitzero"`
}

// Effective is what was told, and for the rest what was learned.
func (h StationHabits) Effective() Habits {
	return Habits{
		TitleFirst: toldOr(h.Told.TitleFirst, h.Learned.TitleFirst), Prefixes: toldOr(h.Told.Prefixes, h.Learned.Prefixes),
		Suffixes: toldOr(h.Told.Suffixes, h.Learned.Suffixes), Slogans: toldOr(h.Told.Slogans, h.Learned.Slogans),
	}
}

func toldOr[T any](told *T, learned T) T {
	if told != nil {
		return *told
	}
	return learned
}
