package notify

import (
	"bytes"
	"cmp"
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/tuneping/tuneping/optout/refusal"
)

// Kind is a way to deliver a message.
type Kind string

// The kinds.
const (
	Webhook Kind = "webhook"
	Ntfy    Kind = "ntfy"
	Push    Kind = "push"
)

const (
	maxURL = 2000
	// A title and a text must fit ntfy's and Web Push's 4 KB with the links, even when escaped.
	maxTitle, maxBody, maxLink = 200, 300, 700
	pushLifetime               = 180 // seconds: about what is left of a song
)

var ntfyTopic = regexp.MustCompile(`^[\w-]{1,64}$`)

// Target is where messages go.
type Target struct {
	Kind Kind   `json:"kind"`
	URL  string `json:"url"`
	// Secret signs a webhook. P256dh and Auth are the keys of a push subscription.
	Secret string `json:"secret,omitempty"`
	P256dh string `json:"p256dh,omitempty"`
	Auth   string `json:"auth,omitempty"`
}

// Checked returns the target ready for use, a webhook with a new secret. The error does not repeat the URL.
func (t Target) Checked() (Target, error) {
	t.URL = strings.TrimSpace(t.URL)
	if t.Kind == Ntfy && !strings.Contains(t.URL, "://") && strings.Contains(t.URL, "/") {
		t.URL = "https://" + t.URL
	}
	u, err := url.Parse(t.URL)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" || len(t.URL) > maxURL {
		return t, fmt.Errorf("the URL must begin with https:// or http://, and have at most %d characters", maxURL)
	}
	switch t.Kind {
	case Webhook:
		secret := make([]byte, 24)
		_, _ = rand.Read(secret) // it never fails
		return Target{Kind: Webhook, URL: t.URL, Secret: "whsec_" + base64.StdEncoding.EncodeToString(secret)}, nil
	case Ntfy:
		if !ntfyTopic.MatchString(path.Base(u.Path)) {
			return t, errors.New("an ntfy URL ends with its topic, as in https://ntfy.sh/my-songs")
		}
		return Target{Kind: Ntfy, URL: t.URL}, nil
	case Push:
		key, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(t.P256dh, "="))
		auth, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(t.Auth, "="))
		if _, err := ecdh.P256().NewPublicKey(key); err != nil || len(auth) != 16 || u.Scheme != "https" {
			return t, errors.New("a push subscription needs an https endpoint, and the keys p256dh and auth in base64url")
		}
		return Target{Kind: Push, URL: t.URL, P256dh: t.P256dh, Auth: t.Auth}, nil
	}
	return t, errors.New("the kind must be webhook, ntfy or push")
}

// Message is one thing to tell.
type Message struct {
	ID          string // the same at every attempt
	Title, Text string
	// Page is what a tap opens, and Listen the stream. Either may be empty.
	Page, Listen string
	// Code is set in a request for confirmation, which a browser answers by itself.
	Code string
	Body []byte // for a webhook
}

// PushKeys is an instance's identity at push services. New keys would need new subscriptions.
type PushKeys struct {
	Public  string `json:"public"`
	Private string `json:"private"`
}

// NewPushKeys makes a pair.
func NewPushKeys() (k PushKeys, err error) {
	k.Private, k.Public, err = webpush.GenerateVAPIDKeys()
	return k, err
}

// Sender makes one attempt at a message.
type Sender struct {
	Transport http.RoundTripper
	UserAgent string
	PushKeys  PushKeys
	// Contact is an e-mail address or an https URL, for push services.
	Contact string
}

// Refusal is an answer other than success.
type Refusal struct {
	Status int
	Gone   bool // for good
	Wait   time.Duration
}

func (r Refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("it answered %d %s", r.Status, http.StatusText(r.Status)))
}

// Do follows no redirect, and returns no URL in an error: both could lead where the owner did not say.
func (s *Sender) Do(req *http.Request) (*http.Response, error) {
	req.Header.Set("User-Agent", s.UserAgent)
	client := http.Client{Transport: s.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return nil, withURL.Err
	}
	return resp, err
}

// Send returns a Refusal where the target answered.
func (s *Sender) Send(ctx context.Context, t Target, m Message) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	m.Title, m.Text = clip(m.Title, maxTitle), clip(m.Text, maxBody)
	if len(m.Listen) > maxLink {
		m.Listen = ""
	}
	send := map[Kind]func(context.Context, Target, Message) (*http.Response, error){Webhook: s.webhook, Ntfy: s.ntfy, Push: s.push}[t.Kind]
	resp, err := send(ctx, t, m)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("it did not answer within %.0f s", sendTimeout.Seconds())
	} else if err != nil {
		return err
	}
	defer resp.Body.Close()
	_, _ = io.CopyN(io.Discard, resp.Body, 4<<10) // so that the connection can be used again
	if resp.StatusCode/100 == 2 {
		return nil
	}
	wait, _ := refusal.RetryAfter(refusal.Answer{Status: resp.StatusCode, Header: resp.Header}, time.Now())
	return Refusal{resp.StatusCode, resp.StatusCode == http.StatusGone || resp.StatusCode == http.StatusNotFound && t.Kind == Push, wait}
}

func clip(text string, bytes int) string {
	if len(text) > bytes {
		return strings.ToValidUTF8(text[:bytes], "") + "…"
	}
	return text
}

func (s *Sender) post(ctx context.Context, target string, body []byte, header http.Header) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, target, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the URL is not valid")
	}
	req.Header = header
	req.Header.Set("Content-Type", "application/json")
	return s.Do(req)
}

func (s *Sender) webhook(ctx context.Context, t Target, m Message) (*http.Response, error) {
	signer, err := standardwebhooks.NewWebhook(t.Secret)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := signer.Sign(m.ID, now, m.Body)
	if err != nil {
		return nil, err
	}
	return s.post(ctx, t.URL, m.Body, http.Header{
		"Webhook-Id": {m.ID}, "Webhook-Timestamp": {strconv.FormatInt(now.Unix(), 10)}, "Webhook-Signature": {signature},
	})
}

// ntfy takes JSON at its root, and only in JSON does any title stay text.
func (s *Sender) ntfy(ctx context.Context, t Target, m Message) (*http.Response, error) {
	type action struct {
		Action string `json:"action"`
		Label  string `json:"label"`
		URL    string `json:"url"`
	}
	root, err := url.Parse(t.URL)
	if err != nil {
		return nil, errors.New("the URL is not valid")
	}
	body := struct {
		Topic    string   `json:"topic"`
		Sequence string   `json:"sequence_id"` // a repeat replaces the first
		Title    string   `json:"title"`
		Message  string   `json:"message"`
		Tags     []string `json:"tags"`
		Click    string   `json:"click,omitempty"`
		Actions  []action `json:"actions,omitempty"`
	}{Sequence: m.ID, Title: m.Title, Message: m.Text, Tags: []string{"radio"}, Click: cmp.Or(m.Page, m.Listen)}
	root.RawPath = ""
	root.Path, body.Topic = path.Split(path.Clean(root.Path))
	if m.Listen != "" {
		body.Actions = []action{{"view", "Listen", m.Listen}}
	}
	return s.post(ctx, root.String(), compact(body), http.Header{})
}

func (s *Sender) push(ctx context.Context, t Target, m Message) (*http.Response, error) {
	body := compact(struct {
		ID     string `json:"id"`
		Title  string `json:"title"`
		Text   string `json:"body"`
		Page   string `json:"url,omitempty"`
		Listen string `json:"listen_url,omitempty"`
		Code   string `json:"code,omitempty"`
	}{m.ID, m.Title, m.Text, m.Page, m.Listen, m.Code})
	return webpush.SendNotificationWithContext(ctx, body,
		&webpush.Subscription{Endpoint: t.URL, Keys: webpush.Keys{P256dh: t.P256dh, Auth: t.Auth}},
		&webpush.Options{
			HTTPClient: s, Subscriber: s.Contact, TTL: pushLifetime, Urgency: webpush.UrgencyHigh,
			VAPIDPublicKey: s.PushKeys.Public, VAPIDPrivateKey: s.PushKeys.Private,
		})
}

// compact leaves <, > and & as they are, which would each take six bytes.
func compact[T any](v T) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // it has only strings
	return out.Bytes()
}
