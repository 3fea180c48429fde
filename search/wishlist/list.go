package wishlist

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	defaultCooldown, maxCooldown    = 60, 24 * 60
	defaultDaily, defaultAdminDaily = 50, 1000
	clockLayout                     = "15:04"
)

// Settings are what the owner of a list can change.
type Settings struct {
	Name            string `json:"name"`
	CooldownMinutes int    `json:"cooldown_minutes" doc:"How long a wish rests after an alert."`
	DailyCap        int    `json:"daily_cap" doc:"The most alerts in any 24 hours."`
	QuietFrom       string `json:"quiet_from" doc:"Such as 22:00, or empty for no quiet hours."`
	QuietUntil      string `json:"quiet_until"`
	TimeZone        string `json:"time_zone" doc:"Of the quiet hours, such as Europe/Berlin."`
}

// Change has the settings that are to change.
type Change struct {
	Name            *string `json:"name,omitempty"`
	CooldownMinutes *int    `json:"cooldown_minutes,omitempty"`
	DailyCap        *int    `json:"daily_cap,omitempty"`
	QuietFrom       *string `json:"quiet_from,omitempty"`
	QuietUntil      *string `json:"quiet_until,omitempty"`
	TimeZone        *string `json:"time_zone,omitempty"`
}

// listRow is a list as stored. Its wishes and alerts have rows of their own.
type listRow struct {
	ID        string `json:"id"`
	TokenHash string `json:"token_hash"`
	FeedHash  string `json:"feed_hash"`
	Admin     bool   `json:"admin,omitempty"`
	Settings
	Created      time.Time      `json:"created"`
	Opened       time.Time      `json:"opened"`
	Delivered    time.Time      `json:"delivered,omitzero"`
	Destinations []*destination `json:"destinations,omitempty"`
	Follows      []string       `json:"follows,omitempty"`
}

type list struct {
	listRow
	zone     *time.Location
	wishes   map[string]*wish
	alerts   []*alert // oldest first
	alertIDs map[string]bool
	news     chan struct{} // closed at the next alert, if anybody listens
}

// Owner is the right to read and change one list.
type Owner struct {
	s  *Service
	ID string
	// FeedKey opens the list's feed and nothing else. It is known only to one who gave the token.
	FeedKey string
	admin   bool // the admin is acting, and may name any destination
}

func hash(purpose, secret string) string {
	sum := sha256.Sum256([]byte(purpose + ":" + secret))
	return hex.EncodeToString(sum[:16])
}

func feedKeyOf(token string) string { return hash("feed key", token) }

func (s *Service) insert(row listRow) *list {
	l := &list{listRow: row, zone: time.UTC, wishes: map[string]*wish{}, alertIDs: map[string]bool{}}
	if zone, err := time.LoadLocation(row.TimeZone); err == nil {
		l.zone = zone
	}
	s.lists[l.ID], s.bySecret[l.TokenHash], s.bySecret[l.FeedHash] = l, l, l
	if !l.Admin {
		s.visitorLists++
	}
	return l
}

// Create makes a visitor's list. The token is not kept, and so cannot be had again.
func (s *Service) Create(c Change) (o Owner, token string, err error) { return s.create(c, false) }

// CreateForAdmin makes a list that the commands find by its name.
func (s *Service) CreateForAdmin(c Change) (o Owner, token string, err error) {
	return s.create(c, true)
}

func (s *Service) create(c Change, admin bool) (o Owner, token string, err error) {
	token, now := newID(26), time.Now().UTC().Truncate(time.Second)
	row := listRow{
		ID: newID(12), TokenHash: hash("token", token), FeedHash: hash("feed", feedKeyOf(token)), Admin: admin, Created: now, Opened: now,
		Name: "My wishlist", CooldownMinutes: defaultCooldown, DailyCap: defaultDaily, TimeZone: "UTC",
	}
	if admin {
		row.DailyCap = defaultAdminDaily
	}
	err = s.locked(func() (err error) {
		switch {
		case !admin && s.VisitorsOff:
			return ErrOff
		case !admin && s.visitorLists >= MaxLists:
			return ErrFull
		}
		if row.Settings, _, err = s.changed(&row, c); err == nil {
			s.save(s.insert(row))
		}
		return err
	})
	if err != nil {
		return o, "", err
	}
	return Owner{s, row.ID, feedKeyOf(token), admin}, token, s.Store.Flush()
}

func (s *Service) changed(l *listRow, c Change) (set Settings, zone *time.Location, err error) {
	set = Settings{
		Name:            cmp.Or(s.Repair(*cmp.Or(c.Name, &l.Name)), l.Name),
		CooldownMinutes: *cmp.Or(c.CooldownMinutes, &l.CooldownMinutes), DailyCap: *cmp.Or(c.DailyCap, &l.DailyCap),
		QuietFrom: *cmp.Or(c.QuietFrom, &l.QuietFrom), QuietUntil: *cmp.Or(c.QuietUntil, &l.QuietUntil),
		TimeZone: cmp.Or(strings.TrimSpace(*cmp.Or(c.TimeZone, &l.TimeZone)), "UTC"),
	}
	for _, clock := range []*string{&set.QuietFrom, &set.QuietUntil} {
		at, bad := time.Parse(clockLayout, strings.TrimSpace(*clock))
		if bad == nil {
			*clock = at.Format(clockLayout)
		} else if set.QuietFrom+set.QuietUntil != "" {
			return set, nil, badInput("quiet hours need a start and an end, such as 22:00 and 07:00")
		}
	}
	mostDaily, other := MaxDailyAlerts, s.named(set.Name)
	if l.Admin {
		mostDaily = MaxAdminDailyAlerts
	}
	switch zone, err = time.LoadLocation(set.TimeZone); {
	case err != nil || set.TimeZone == "Local":
		err = badInput("the time zone must be a name such as Europe/Berlin")
	case set.QuietFrom != "" && set.QuietFrom == set.QuietUntil:
		err = badInput("quiet hours must end at another time than they start")
	case utf8.RuneCountInString(set.Name) > MaxText:
		err = badInput("a name has at most %d characters", MaxText)
	case l.Admin && other != nil && other.ID != l.ID:
		err = badInput("there is a wishlist called %q already", other.Name)
	case set.CooldownMinutes < 0 || set.CooldownMinutes > maxCooldown:
		err = badInput("the cool-down is from 0 to %d minutes", maxCooldown)
	case set.DailyCap < 1 || set.DailyCap > mostDaily:
		err = badInput("the daily cap is from 1 to %d alerts", mostDaily)
	}
	return set, zone, err
}

func (s *Service) named(name string) *list {
	for _, l := range s.lists {
		if l.Admin && (strings.EqualFold(l.Name, name) || l.ID == name) {
			return l
		}
	}
	return nil
}

func (s *Service) save(l *list) { s.listRows.Put(l.ID, l.listRow) }

// active reports whether the list is served and alerted.
func (s *Service) active(l *list) bool { return l != nil && (l.Admin || !s.VisitorsOff) }

// ByToken opens a list, which counts as using it.
func (s *Service) ByToken(token string) (Owner, error) {
	o, err := s.bySecretOf(hash("token", token))
	o.FeedKey = feedKeyOf(token)
	return o, err
}

// Feed returns a list's name and alerts to whoever has its feed key.
func (s *Service) Feed(key string) (name string, alerts []Alert, err error) {
	o, err := s.bySecretOf(hash("feed", key))
	if err == nil {
		err = o.read(func(l *list) { name = l.Name })
	}
	if err == nil {
		alerts, err = o.Alerts(0)
	}
	return name, alerts, err
}

func (s *Service) bySecretOf(hashed string) (o Owner, err error) {
	err = s.locked(func() error {
		l := s.bySecret[hashed]
		if !s.active(l) {
			return ErrNoList
		}
		if o = (Owner{s: s, ID: l.ID}); time.Since(l.Opened) > time.Hour {
			l.Opened = time.Now().UTC().Truncate(time.Second)
			s.save(l)
			s.followsChanged(l)
		}
		return nil
	})
	return o, err
}

// Named opens one of the admin's lists.
func (s *Service) Named(name string) (o Owner, err error) {
	err = s.locked(func() error {
		l := s.named(strings.TrimSpace(name))
		if l == nil {
			return ErrNoList
		}
		o = Owner{s: s, ID: l.ID, admin: true}
		return nil
	})
	return o, err
}

// AdminLists opens all the admin's lists, oldest first, and counts the visitors' lists and wishes.
func (s *Service) AdminLists() (owners []Owner, visitorLists, visitorWishes int, err error) {
	err = s.locked(func() error {
		for _, l := range slices.SortedFunc(maps.Values(s.lists), oldestFirst) {
			if l.Admin {
				owners = append(owners, Owner{s: s, ID: l.ID, admin: true})
			}
		}
		visitorLists, visitorWishes = s.visitorLists, s.visitorWishes
		return nil
	})
	return owners, visitorLists, visitorWishes, err
}

func oldestFirst(a, b *list) int {
	return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID))
}

func (o Owner) with(use func(*list) error) error {
	return o.s.locked(func() error {
		if l := o.s.lists[o.ID]; l != nil {
			return use(l)
		}
		return ErrNoList
	})
}

func (o Owner) read(use func(*list)) error {
	return o.with(func(l *list) error {
		use(l)
		return nil
	})
}

// change has the list on disk when it returns.
func (o Owner) change(use func(*list) error) error {
	err := o.with(func(l *list) error {
		err := use(l)
		if err == nil && o.s.lists[o.ID] != nil {
			o.s.save(l)
		}
		return err
	})
	if err != nil {
		return err
	}
	return o.s.Store.Flush()
}

// Set changes the list's settings.
func (o Owner) Set(c Change) error {
	return o.change(func(l *list) error {
		set, zone, err := o.s.changed(&l.listRow, c)
		if err == nil {
			l.Settings, l.zone = set, zone
		}
		return err
	})
}

// Delete removes the list with all that it holds.
func (o Owner) Delete() error {
	return o.change(func(l *list) error {
		o.s.remove(l)
		return nil
	})
}

func (s *Service) remove(l *list) {
	s.Store.Together(func() {
		for _, w := range l.wishes {
			s.removeWish(w)
		}
		for _, a := range l.alerts {
			s.alertRows.Delete(l.ID + "/" + a.ID)
		}
		s.listRows.Delete(l.ID)
	})
	delete(s.lists, l.ID)
	delete(s.bySecret, l.TokenHash)
	delete(s.bySecret, l.FeedHash)
	if !l.Admin {
		s.visitorLists--
	}
	s.followsChanged(l)
	l.announce()
	l.alerts, l.Destinations = nil, nil
}

// List is all that a list holds, and so also its export.
type List struct {
	ID string `json:"id"`
	Settings
	CreatedAt    time.Time     `json:"created_at"`
	Wishes       []Wish        `json:"wishes" nullable:"false" doc:"Newest first."`
	Destinations []Destination `json:"destinations" nullable:"false"`
	Follows      []Follow      `json:"follows" nullable:"false"`
}

// List returns the list as its owner sees it.
func (o Owner) List() (v List, err error) {
	err = o.read(func(l *list) {
		v = List{ID: l.ID, Settings: l.Settings, CreatedAt: l.Created, Wishes: []Wish{}, Destinations: []Destination{}, Follows: o.s.follows(l)}
		for _, w := range l.wishes {
			v.Wishes = append(v.Wishes, w.Wish)
		}
		for _, d := range l.Destinations {
			v.Destinations = append(v.Destinations, d.shown())
		}
	})
	// A wish is hidden with the last of its stations, or it would look, and be exported, as one for everywhere.
	all := v.Wishes
	v.Wishes = all[:0]
	for _, w := range all {
		if shown := o.s.shownWish(w); shown.Limited() == w.Limited() {
			v.Wishes = append(v.Wishes, shown)
		}
	}
	slices.SortFunc(v.Wishes, func(a, b Wish) int { return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(a.Text, b.Text)) })
	return v, err
}
