// Package wishlist tells people when a song of theirs starts. It keeps no copy of a play or a station: each is
// read from the store when it is shown or sent, so that an opt-out holds here too.
package wishlist

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tuneping/tuneping/search"
	"github.com/tuneping/tuneping/search/notify"
	"github.com/tuneping/tuneping/store"
)

// The caps. Those without Admin in their name are for visitors.
const (
	MaxLists       = 2000
	MaxWishes      = 1000 // on one list
	MaxAllWishes   = 200_000
	MaxAdminWishes = 100_000
	// MaxDailyAlerts and MaxAdminDailyAlerts are the highest daily caps that a list can set.
	MaxDailyAlerts      = 100
	MaxAdminDailyAlerts = 10_000
	MaxDestinations     = 5
	MaxFollows          = 10
	MaxText             = 200 // characters of a wish or a name
	MaxPlaces           = 50  // countries, and stations, of one wish

	// FollowsLapse is how long a list may go unopened before its stations lose the shorter interval.
	FollowsLapse = 14 * 24 * time.Hour
	// A visitor's list that is neither opened nor delivered to for KeepUnused is deleted; an empty one after KeepEmpty.
	KeepUnused = 365 * 24 * time.Hour
	KeepEmpty  = 24 * time.Hour
)

// Errors that are the caller's to show.
var (
	ErrNoList   = errors.New("there is no such wishlist")
	ErrNotFound = errors.New("the wishlist has no such entry")
	ErrOff      = errors.New("this instance has no wishlists for visitors")
	ErrFull     = errors.New("this instance has no room for more wishlists")
	ErrTooOften = errors.New("too many confirmations and tests were sent lately; try again later")
)

// BadInput is an error whose text tells the owner what to change.
type BadInput string

func (b BadInput) Error() string { return string(b) }

func badInput(format string, args ...any) error { return BadInput(fmt.Sprintf(format, args...)) }

// Config is what the service works with.
type Config struct {
	Store  *store.Store
	Search *search.Index
	Log    *slog.Logger
	// Parse gives the credit as one play wrote it, which may name guests that the track's spelling leaves out.
	Parse store.Parser
	// Repair makes one line of valid UTF-8 of a title in any encoding.
	Repair func(string) string
	// Row is a play as the API shows it.
	Row func(*store.Play) json.RawMessage

	// Public reaches public addresses alone, and is for visitors' destinations. Anywhere is for the admin's.
	Public, Anywhere              http.RoundTripper
	UserAgent, Contact, PublicURL string
	VisitorsOff                   bool
}

// Service holds all wishlists in memory, and writes each change through to the store. It is safe for concurrent use.
type Service struct {
	Config
	listRows  store.Table[listRow]
	wishRows  store.Table[Wish]
	alertRows store.Table[alertRow]
	load      func() error
	pushKeys  notify.PushKeys
	messages  messageLimit
	refollow  chan struct{}

	mu            sync.Mutex
	lists         map[string]*list
	bySecret      map[string]*list // by the hashes of tokens and feed keys
	index         index
	visitorLists  int
	visitorWishes int
	running       context.Context // nil until Run
	senders       sync.WaitGroup
}

// Open does no work: the lists are read by Run, or when first needed.
func Open(c Config) *Service {
	s := &Service{
		Config:   c,
		listRows: store.NewTable[listRow](c.Store, "wishlists"), wishRows: store.NewTable[Wish](c.Store, "wishes"),
		alertRows: store.NewTable[alertRow](c.Store, "wish-alerts"),
		messages:  newMessageLimit(), refollow: make(chan struct{}, 1),
		lists: map[string]*list{}, bySecret: map[string]*list{}, index: newIndex(),
	}
	s.load = sync.OnceValue(s.read)
	return s
}

func (s *Service) read() error {
	lists, listErr := s.listRows.All()
	wishes, wishErr := s.wishRows.All()
	alerts, alertErr := s.alertRows.All()
	if err := errors.Join(listErr, wishErr, alertErr, s.readPushKeys()); err != nil {
		return fmt.Errorf("cannot read the wishlists: %w", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, row := range lists {
		s.insert(row)
	}
	owner := func(key string) *list {
		id, _, _ := strings.Cut(key, "/")
		return s.lists[id]
	}
	for key, w := range wishes {
		if l := owner(key); l != nil {
			s.insertWish(l, w)
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(alerts), func(a, b string) int { return cmp.Compare(alerts[a].Number, alerts[b].Number) }) {
		if l := owner(key); l != nil {
			l.remember(&alert{alertRow: alerts[key], committed: true})
		}
	}
	return nil
}

func (s *Service) readPushKeys() (err error) {
	table := store.NewTable[notify.PushKeys](s.Store, "push-keys")
	var found bool
	if s.pushKeys, found, err = table.Get("vapid"); found || err != nil {
		return err
	}
	// They are on disk by the time that any subscription is, since both wait in one queue.
	if s.pushKeys, err = notify.NewPushKeys(); err == nil {
		table.Put("vapid", s.pushKeys)
	}
	return err
}

// PushKey is the key that browsers subscribe with.
func (s *Service) PushKey() (string, error) {
	err := s.load()
	return s.pushKeys.Public, err
}

// locked runs use with the lists read.
func (s *Service) locked(use func() error) error {
	if err := s.load(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return use()
}

// Run matches plays, delivers alerts and shares out followed stations until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	err := s.locked(func() error {
		s.running = ctx
		for _, l := range s.lists {
			s.startSenders(l)
		}
		return nil
	})
	if err != nil {
		return err
	}
	var keeper sync.WaitGroup
	keeper.Go(func() { s.keep(ctx) })
	s.matchPlays(ctx)
	keeper.Wait()
	s.mu.Lock()
	s.running = nil
	s.mu.Unlock()
	s.senders.Wait()
	return nil
}

func newID(length int) string { return strings.ToLower(rand.Text()[:length]) }
