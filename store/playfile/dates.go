package playfile

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
)

type dateOrder uint8

const (
	eitherOrder dateOrder = iota
	dayFirst
	monthFirst
)

// dates reads the times of one file, which writes all its days and months in one order.
type dates struct {
	order     dateOrder
	undecided string // a date that was read before the order was known, and depends on it
}

var (
	// dateAndClock parts a time into its date, clock, half of the day and zone.
	dateAndClock = regexp.MustCompile(`^(.+?)(?:T|,? (?:AT )?)(\d\d?[:.]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?) ?([AP]M)? ?(?:Z|UTC|GMT)? ?([+-]\d\d(?::?\d\d)?)?(?: UTC)?$`)
	yearLast     = regexp.MustCompile(`^(\d\d?)([./-]) ?(\d\d?)[./-] ?(\d\d(?:\d\d)?)$`)

	errNoTime = errors.New("is not a date with a time, such as 2027-01-31T18:30:00Z")
)

// parse takes a time without a zone to be in UTC. sure is false while the day and the month could be swapped.
func (d *dates) parse(text string) (t time.Time, sure bool, err error) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t, true, nil
	}
	if n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil {
		return fromNumber(n)
	}
	m := dateAndClock.FindStringSubmatch(strings.ToUpper(strings.Join(strings.Fields(text), " ")))
	if m == nil {
		return t, false, errNoTime
	}
	date, sure, err := d.date(m[1])
	if err != nil {
		return t, false, err
	}
	clock, layout := strings.Replace(m[2], ".", ":", 2-strings.Count(m[2], ":")), "15:04:05"
	if strings.Count(clock, ":") == 1 {
		clock += ":00"
	}
	if m[3] != "" {
		layout = "3:04:05PM"
	}
	zone := (strings.Replace(m[4], ":", "", 1) + "00")
	if m[4] == "" {
		zone = "+0000"
	}
	if t, err = time.Parse(time.DateOnly+layout+"-0700", date.Format(time.DateOnly)+clock+m[3]+zone[:5]); err != nil {
		return t, false, errNoTime
	}
	return t, sure, nil
}

// fromNumber tells Unix seconds, Unix milliseconds and a spreadsheet's days apart by their size.
func fromNumber(n float64) (time.Time, bool, error) {
	const spreadsheetEpoch = 25569 // 1970-01-01
	switch {
	case n > 3e4 && n < 1e5:
		return time.Unix(int64((n-spreadsheetEpoch)*86400+0.5), 0), true, nil
	case n > 1e8 && n < 1e10:
		return time.Unix(int64(n), 0), true, nil
	case n > 1e11 && n < 1e13:
		return time.UnixMilli(int64(n)), true, nil
	}
	return time.Time{}, false, errNoTime
}

func (d *dates) date(text string) (t time.Time, sure bool, err error) {
	m := yearLast.FindStringSubmatch(text)
	if m == nil {
		for _, layout := range []string{
			"2006-1-2", "2006/1/2", "2006.1.2", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "Mon, 2 Jan 2006",
		} {
			if t, err = time.Parse(layout, text); err == nil {
				return t, true, nil
			}
		}
		return t, false, errNoTime
	}
	written, year := m[1]+" "+m[3]+" "+m[4], "2006"[4-len(m[4]):]
	dayThenMonth, notDayFirst := time.Parse("2 1 "+year, written)
	monthThenDay, notMonthFirst := time.Parse("1 2 "+year, written)
	order := d.order
	switch {
	case notDayFirst != nil && (notMonthFirst != nil || m[2] == "."):
		return t, false, errNoTime
	case m[2] == ".", dayThenMonth.Equal(monthThenDay): // nobody writes the month first with dots
		return dayThenMonth, true, nil
	case notDayFirst != nil:
		order = monthFirst
	case notMonthFirst != nil:
		order = dayFirst
	case order == eitherOrder:
		d.undecided = text
	}
	if d.order != eitherOrder && order != d.order {
		return t, false, errors.New("has its day and month in another order than the dates before it")
	}
	if d.order = order; order == monthFirst {
		return monthThenDay, true, nil
	}
	return dayThenMonth, order == dayFirst, nil
}
