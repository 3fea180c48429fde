package admin

import (
	"context"
	"slices"
	"strings"

	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// Edit corrects a station. Set holds names from Fields, and Release those from HabitNames too.
type Edit struct {
	StationRef
	Set    map[string]string `json:"set,omitempty"`
	Habits store.Override    `json:"habits,omitzero"`
	// Release lets imports change these details again, and these habits be learned.
	Release []string `json:"release,omitempty"`
}

// Fields names the details that can be corrected, in the order of the bits of store.Fields.
func Fields() []string { return []string{"name", "url", "status-url", "homepage", "country", "tags"} }

func field(name string) (store.Fields, error) {
	i := slices.Index(Fields(), name)
	if i < 0 {
		return 0, badInput("%q cannot be corrected; choose from %s", name, strings.Join(Fields(), ", "))
	}
	return 1 << i, nil
}

func fieldNames(set store.Fields) (names []string) {
	for i, name := range Fields() {
		if set&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func (c Config) editStation(ctx context.Context, e Edit) (Station, error) {
	st, err := c.find(e.StationRef)
	if err != nil {
		return Station{}, err
	}
	told, retold, err := overridden(c.Titles.Habits(st).Told, e)
	if err != nil {
		return Station{}, err
	}
	var set, release store.Fields
	for _, name := range e.Release {
		if slices.Contains(HabitNames(), name) {
			continue
		}
		f, err := field(name)
		if err != nil {
			return Station{}, err
		}
		release |= f
	}
	d := st.Details
	for name, value := range e.Set {
		f, err := field(name)
		if err == nil {
			err = assign(&d, f, value)
		}
		if err != nil {
			return Station{}, badInput("--%s: %s", name, problemOf(err).Detail)
		}
		set |= f
	}
	if d, err = c.Clean(d); err != nil {
		return Station{}, badInput("%v", err)
	}
	if err := c.permitted(d); err != nil {
		return Station{}, err
	}
	if st, err = c.Store.Correct(st.ID, d, set, release); err == nil && retold {
		err = c.Titles.Tell(ctx, st, told)
	}
	if err != nil {
		return Station{}, err
	}
	return c.describe(st)
}

func assign(d *store.Details, f store.Fields, value string) (err error) {
	switch f {
	case store.FieldName:
		d.Name = value
	case store.FieldURL:
		d.ResolvedURL = streamurl.URL{}
		d.URL, err = streamurl.Parse(value)
	case store.FieldStatusURL:
		err = d.StatusURL.UnmarshalText([]byte(value))
	case store.FieldHomepage:
		if d.Homepage = value; value != "" {
			_, err = streamurl.Parse(value)
		}
	case store.FieldCountry:
		d.Country = value
	case store.FieldTags:
		d.Tags = strings.Split(value, ",")
	}
	return err
}
