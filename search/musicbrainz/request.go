package musicbrainz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tuneping/tuneping/optout/refusal"
	"github.com/tuneping/tuneping/store"
)

const (
	// maxAnswer is large because each hit lists all its releases.
	maxAnswer      = 16 << 20
	requestTimeout = 30 * time.Second
)

// failure is a request that gave no list of hits.
type failure struct {
	problem    string
	busy       bool // the server asks for fewer requests
	retryAfter time.Duration
	rejected   bool // the fault may be this one query's
}

// searchQuery needs the title's words in order and any of the artist's, whose joining words vary.
func searchQuery(t *store.Track) string {
	return `recording:"` + escape(t.Name) + `" AND artist:(` + escape(t.Lead) + `)`
}

// escape leaves no Lucene syntax. Its operators are words in upper case.
func escape(text string) string {
	var out strings.Builder
	for _, r := range strings.ToLower(text) {
		if strings.ContainsRune(`+-&|!(){}[]^"~*?:\/`, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func (m *Matcher) search(ctx context.Context, t *store.Track) ([]recording, *failure) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	query := url.Values{"query": {searchQuery(t)}, "fmt": {"json"}, "limit": {"25"}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, m.URL+"/recording?"+query.Encode(), nil)
	if err != nil {
		return nil, unanswered(err)
	}
	request.Header.Set("User-Agent", m.UserAgent)
	request.Header.Set("Accept", "application/json")
	// Following a redirect would be a second request within the second.
	client := *m.Client
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := client.Do(request)
	if err != nil {
		return nil, unanswered(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, refused(response)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	if err != nil {
		return nil, unanswered(err)
	}
	if len(body) > maxAnswer {
		return nil, &failure{problem: "an answer was too large", rejected: true}
	}
	var answer struct{ Recordings []recording }
	if json.Unmarshal(body, &answer) != nil || answer.Recordings == nil {
		return nil, &failure{problem: "the answer is not a MusicBrainz search result"}
	}
	return answer.Recordings, nil
}

func unanswered(err error) *failure {
	// Without the URL, which holds a title.
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return &failure{problem: fmt.Sprintf("no answer: %.200q", err.Error())}
}

func refused(response *http.Response) *failure {
	status := response.StatusCode
	f := &failure{
		problem:  strings.TrimSpace(fmt.Sprintf("the server answered %d %s", status, http.StatusText(status))),
		busy:     status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests,
		rejected: status == http.StatusBadRequest || status == http.StatusRequestURITooLong,
	}
	f.retryAfter, _ = refusal.RetryAfter(refusal.Answer{Status: status, Header: response.Header}, time.Now())
	if to, err := response.Location(); err == nil {
		f.problem += fmt.Sprintf(" and points to %.200q; if it has moved, give its new URL", to.Scheme+"://"+to.Host)
	}
	return f
}
