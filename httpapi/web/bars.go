package web

import (
	"fmt"
	"slices"

	"github.com/tuneping/tuneping/store"
)

// A bar chart is drawn in a box that is barStep wide for each bar and barHeight high, and is stretched to fit.
const barStep, barHeight = 10, 100

// bars is a chart, for the template of that name.
type bars struct {
	Title, Summary string
	Bars           []bar
	Ticks          []string // spread evenly under it
	Most           int
}

type bar struct {
	X, Y, Height int
	Label        string
}

// Width is that of the box.
func (b bars) Width() int { return len(b.Bars) * barStep }

func newBars(title string, plays []int, label, tick func(i int) string) bars {
	b := bars{Title: title, Most: slices.Max(plays), Ticks: []string{tick(0), tick(len(plays) / 2), tick(len(plays) - 1)}}
	for i, n := range plays {
		height := (n*barHeight + b.Most - 1) / max(b.Most, 1) // rounded up, so that one play shows
		b.Bars = append(b.Bars, bar{i * barStep, barHeight - max(height, 0), max(height, 0), label(i) + ": " + count(n, "play")})
	}
	if b.Summary = title + ": none"; b.Most > 0 {
		b.Summary = title + ". The most: " + b.Bars[slices.Index(plays, b.Most)].Label
	}
	return b
}

// dayBars leaves out the empty days before the first play, but shows a week at least.
func dayBars(days []store.DayPlays) bars {
	for len(days) > 7 && days[0].Plays == 0 {
		days = days[1:]
	}
	plays := make([]int, len(days))
	for i, d := range days {
		plays[i] = d.Plays
	}
	return newBars("Plays a day", plays, func(i int) string { return days[i].Day.Format("Mon 2 Jan") }, func(i int) string { return days[i].Day.Format("2 Jan") })
}

func hourBars(hours [24]int) bars {
	clock := func(hour int) string { return fmt.Sprintf("%02d:00", hour) }
	return newBars("Plays by hour of the day", hours[:], clock, clock)
}

// share is a line with a bar beside it.
type share struct {
	Label, Link  string
	Count, Width int // Width is of 100
}

// scaled makes the longest bar the whole width.
func scaled(list []share) []share {
	most := 1
	for _, s := range list {
		most = max(most, s.Count)
	}
	for i := range list {
		list[i].Width = (100*list[i].Count + most - 1) / most
	}
	return list
}
