package httpapi

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tuneping/tuneping/store"
)

const (
	defaultPlays = 50
	csvPageSize  = 1000
)

type playsInput struct {
	ID     string `path:"id"`
	From   string `query:"from" doc:"The earliest observed_at: an RFC 3339 time, or a date in UTC."`
	To     string `query:"to" doc:"The latest observed_at: an RFC 3339 time, or a date in UTC with the whole of that day."`
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" doc:"Without it, 50 rows of JSON or all rows of CSV."`
	Cursor string `query:"cursor" maxLength:"64"`
	Format string `query:"format" enum:"json,csv" default:"json"`
}

type pager func(store.Window) (store.Page, error)

// plays reads the first page before it answers, so that a bad request still gets its status.
func (s *server) plays(in *playsInput, filename string, read pager) (*huma.StreamResponse, error) {
	window, err := in.window()
	if err != nil {
		return nil, err
	}
	page, err := read(window)
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		r, w := humago.Unwrap(ctx)
		if in.Format != "csv" {
			w.Header().Set("Content-Type", "application/json")
			_ = huma.DefaultJSONFormat.Marshal(w, list[Row]{newRows(page.Plays), page.Next}) // it fails only when the client has gone
			return
		}
		if in.Limit > 0 || r.Method == http.MethodHead {
			page.Next = ""
		}
		w.Header().Set("Content-Disposition", `attachment; filename="`+filename+`"`)
		if err := streamCSV(w, page, window, read); err != nil {
			s.Log.Error("cannot finish a CSV answer", "error", err)
			panic(http.ErrAbortHandler) // breaks the connection, or the client would take a part for the whole
		}
	}}, err
}

func (in *playsInput) window() (w store.Window, err error) {
	w = store.Window{Limit: cmp.Or(in.Limit, defaultPlays), Cursor: in.Cursor}
	if in.Format == "csv" {
		w.Limit = cmp.Or(in.Limit, csvPageSize)
	}
	if w.From, err = parseTime("from", in.From, 0); err != nil {
		return w, err
	}
	if w.To, err = parseTime("to", in.To, 24*time.Hour-time.Second); err != nil {
		return w, err
	}
	if in.To != "" && w.From.After(w.To) {
		return w, badParameter("from", "expected a time no later than to")
	}
	return w, nil
}

// parseTime takes a date to mean that time of its day.
func parseTime(name, value string, timeOfDay time.Duration) (time.Time, error) {
	if value == "" {
		return time.Time{}, nil
	}
	if day, err := time.Parse(time.DateOnly, value); err == nil {
		return day.Add(timeOfDay), nil
	}
	// The + of an offset arrives as a space unless the client escaped it.
	if date, clock := value[:min(len(value), len(time.DateOnly))], value[min(len(value), len(time.DateOnly)):]; clock != "" {
		value = date + strings.Replace(clock[:1], " ", "T", 1) + strings.Replace(clock[1:], " ", "+", 1)
	}
	t, err := time.Parse(time.RFC3339, strings.ToUpper(value))
	if err != nil {
		return t, badParameter(name, "expected a date such as 2026-03-01 or a time such as 2026-03-01T18:30:00Z")
	}
	return t, nil
}
