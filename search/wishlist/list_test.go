package wishlist_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/search/wishlist"
)

func TestSecretsAreKeptOnlyAsHashes(t *testing.T) {
	simulate(t, func(w *world) {
		o, token := w.visitor()
		w.restart()
		db, err := os.ReadFile(filepath.Join(w.dir, "tuneping.db"))
		w.must(err)
		expect(t, "on disk", fmt.Sprint(bytes.Contains(db, []byte(o.ID)), bytes.Contains(db, []byte(token)), bytes.Contains(db, []byte(o.FeedKey))), "true false false")
		opens := func() string {
			_, byToken := w.ByToken(token)
			_, byFeedKey := w.ByToken(o.FeedKey)
			_, _, feed := w.Feed(o.FeedKey)
			return fmt.Sprint(byToken == nil, byFeedKey == nil, feed == nil)
		}
		expect(t, "it opens", opens(), "true false true")

		w.visitorsOff = true
		w.restart()
		_, _, err = w.Create(wishlist.Change{})
		expect(t, "while visitors' lists are off", fmt.Sprint(opens(), errors.Is(err, wishlist.ErrOff)), "false false falsetrue")
		w.visitorsOff = false
		w.restart()
		o, err = w.ByToken(token)
		w.must(err)
		w.must(o.Delete())
		w.restart()
		expect(t, "deleted", opens(), "false false false")
	})
}

func TestCapsRefuseAllOrNothing(t *testing.T) {
	simulate(t, func(w *world) {
		o, _ := w.visitor()
		var lines strings.Builder
		for i := range wishlist.MaxWishes {
			fmt.Fprintln(&lines, "Wren - Song", i)
		}
		_, tooMany := o.Import([]byte(lines.String() + "One - More"))
		done, err := o.Import([]byte(lines.String() + "WREN - SONG 1"))
		w.must(err)
		expect(t, "imports", fmt.Sprint(tooMany, done.Added, done.Known), "that would make 1001 wishes, and a list holds 1000; nothing was added1000 1")
		for _, c := range []wishlist.Change{
			{DailyCap: new(101)}, {CooldownMinutes: new(-1)}, {QuietFrom: new("22:00")}, {QuietFrom: new("7:00"), QuietUntil: new("07:00")},
			{TimeZone: new("Mars")}, {Name: new(strings.Repeat("x", 201))},
		} {
			if _, refused := errors.AsType[wishlist.BadInput](o.Set(c)); !refused {
				t.Errorf("%+v was taken", c)
			}
		}
		for range wishlist.MaxLists - 1 {
			w.visitor()
		}
		_, _, err = w.Create(wishlist.Change{})
		expect(t, "one list too many", err, wishlist.ErrFull)
		time.Sleep(wishlist.KeepEmpty + time.Hour)
		_, lists, wishes, err := w.AdminLists()
		expect(t, "once the empty ones have gone", fmt.Sprint(lists, wishes, err), "1 1000 <nil>")
	})
}

func TestFollowedStationsAreSharedFairlyAndLapse(t *testing.T) {
	simulate(t, func(w *world) {
		var tokens []string
		for list := range 8 {
			o, token := w.visitor()
			tokens = append(tokens, token)
			for i := range wishlist.MaxFollows {
				w.must(o.Follow(w.station(fmt.Sprintf("s%d-%d", list, i), "").ID, true))
			}
			time.Sleep(time.Second)
		}
		for i := range 10 {
			_, err := w.store.Follow(w.station(fmt.Sprint("admin", i), "").ID, true, policy.MaxFollowed)
			w.must(err)
		}
		granted := func() (byList string, all int) {
			counts := make([]int, len(tokens))
			for _, st := range w.store.Stations() {
				if st.ListFollowed {
					counts[st.ID[1]-'0']++
				}
				if st.ListFollowed || st.Followed {
					all++
				}
			}
			return fmt.Sprint(counts), all
		}
		_, all := granted()
		expect(t, "followed, the moment the admin has added theirs", all, policy.MaxFollowed)
		time.Sleep(time.Hour)
		expect(t, "shared", fmt.Sprint(granted()), "[5 5 5 5 5 5 5 5]50")
		time.Sleep(wishlist.FollowsLapse)
		expect(t, "unused", fmt.Sprint(granted()), "[0 0 0 0 0 0 0 0]10")
		_, err := w.ByToken(tokens[2])
		w.must(err)
		synctest.Wait()
		expect(t, "one is opened again", fmt.Sprint(granted()), "[0 0 10 0 0 0 0 0]20")
	})
}
