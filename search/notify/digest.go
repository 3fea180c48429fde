package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
)

const (
	gatherFor   = 5 * time.Second
	digestEvery = 15 * time.Minute
	firstRetry  = 30 * time.Second
	lastRetry   = time.Hour
	sendTimeout = 15 * time.Second
	// maxDigestText leaves room for the rest of the body inside ntfy's 4,096 bytes.
	maxDigestText = 3500
)

// digest is the body that is posted. A webhook reads it as it is; ntfy fills its template from it.
type digest struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Kind      string    `json:"kind"`
	Count     int       `json:"count"`
	Title     string    `json:"title"`
	// Text has one alert a line, under the name that chat webhooks look for.
	Text string `json:"text"`
}

func newDigest(kind string, c channel) digest {
	var lines []string
	size := 0
	for _, alert := range c.Recent[max(0, len(c.Recent)-c.Unsent):] {
		quoted, _ := json.Marshal(alert.Text) // a string always encodes
		if size += len(quoted); size > maxDigestText {
			break
		}
		lines = append(lines, alert.Text)
	}
	if more := c.Unsent - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("And %d more; see `tuneping status` and the log.", more))
	}
	return digest{
		Type: "admin.alert", Timestamp: time.Now().UTC(), Kind: kind, Count: c.Unsent,
		Title: fmt.Sprintf("Tuneping: %s (%s)", english.Plural(c.Unsent, "alert", ""), kind), Text: strings.Join(lines, "\n"),
	}
}

// Run sends the digests until ctx ends. What is unsent then goes out after the next start.
func (a *Admin) Run(ctx context.Context) error {
	for ctx.Err() == nil {
		var later <-chan time.Time
		if kind, c, ok := a.next(); ok {
			if !c.Due.After(time.Now()) {
				a.send(ctx, newDigest(kind, c))
				continue
			}
			later = time.After(time.Until(c.Due))
		}
		select {
		case <-ctx.Done():
		case <-a.wake:
		case <-later:
		}
	}
	return nil
}

func (a *Admin) next() (kind string, first channel, ok bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for k, c := range a.channels {
		if a.url != "" && c.Unsent > 0 && (!ok || c.Due.Before(first.Due)) {
			kind, first, ok = k, c, true
		}
	}
	return kind, first, ok
}

func (a *Admin) send(ctx context.Context, d digest) {
	err := a.post(ctx, d)
	if err != nil && ctx.Err() != nil {
		return
	}
	a.mu.Lock()
	c, wait := a.channels[d.Kind], digestEvery
	if err == nil {
		c.Unsent, c.Failures = c.Unsent-d.Count, 0
	} else {
		wait = min(firstRetry<<min(c.Failures, 10), lastRetry)
		c.Failures++
	}
	c.Due = time.Now().UTC().Add(wait)
	a.save(d.Kind, c)
	a.mu.Unlock()
	if err != nil {
		a.log.Error("cannot send alerts to the --alert URL", "kind", d.Kind, "error", err, "retry_in", wait)
	}
}

func (a *Admin) post(ctx context.Context, d digest) error {
	body, err := json.Marshal(d)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, a.url, bytes.NewReader(body))
	if err != nil {
		return errors.New("the URL is not valid")
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("X-Template", "yes")
	req.Header.Set("X-Title", "{{.title}}")
	req.Header.Set("X-Message", "{{.text}}")
	resp, err := a.client.Do(req)
	if err != nil {
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			return withURL.Err // the URL is a secret
		}
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return fmt.Errorf("the answer was %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	return nil
}
