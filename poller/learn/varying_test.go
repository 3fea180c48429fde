package learn

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/tuneping/tuneping/store"
)

func TestNumbersAndPartsThatBelongStay(t *testing.T) {
	for name, title := range map[string]func(int) string{
		"numbered shows":   func(i int) string { return fmt.Sprint(ordinary(i), " ", 300+i) },
		"parts of works":   func(i int) string { return ordinary(i%20) + " - " + word(i) + " Dance" },
		"remixes of songs": func(i int) string { return ordinary(i) + " - " + word(i) + " Remix" },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.station(60, ordinary)
			st := w.station(60, title)
			if w.reindex(); !reflect.DeepEqual(w.Habits(st).Learned, store.Habits{}) {
				t.Errorf("learned %+v", w.Habits(st).Learned)
			}
		})
	}
}
