package web

import (
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/store/streamurl"
)

// maxFormBytes holds the longest valid form in any script: four bytes a character, each percent-encoded.
const maxFormBytes = 12*(optout.MaxHost+optout.MaxContact+optout.MaxMessage) + 1024

// formView is a form on /bot, and what became of it.
type formView struct {
	Host, Contact, Message string
	Notice                 template.HTML
	Failed                 bool
}

// outcome is the answer to a form, before it is put into a language.
type outcome struct {
	status  int
	message string
	host    string
	wait    time.Duration
}

func originProtection(publicURL string) (*http.CrossOriginProtection, error) {
	protection := http.NewCrossOriginProtection()
	if publicURL == "" {
		return protection, nil
	}
	// A reverse proxy may rewrite Host, and then Origin alone says that a form is ours.
	u, err := streamurl.Parse(publicURL)
	if err != nil {
		return nil, fmt.Errorf("the public URL: %w", err)
	}
	return protection, protection.AddTrustedOrigin(u.Origin())
}

func (s *site) recheck(w http.ResponseWriter, r *http.Request) {
	page := s.botPage(w, r)
	s.submit(w, r, &page, &page.Recheck, func(_ formView, host string) outcome {
		if wait := s.recheckLimit.take(r, host); wait > 0 {
			return tooSoon(wait)
		}
		if s.Robots.RecheckRobots(host) == 0 {
			return outcome{status: http.StatusOK, message: "recheck.none", host: host}
		}
		return outcome{status: http.StatusOK, message: "recheck.done", host: host}
	})
}

func (s *site) request(w http.ResponseWriter, r *http.Request) {
	page := s.botPage(w, r)
	s.submit(w, r, &page, &page.Request, func(form formView, host string) outcome {
		if wait := s.requestLimit.take(r, host); wait > 0 {
			return tooSoon(wait)
		}
		request, err := s.OptOuts.Request(form.Host, form.Contact, form.Message)
		if err != nil {
			return s.refused(err)
		}
		return outcome{status: http.StatusOK, message: "request.done", host: request.Host}
	})
}

// submit reads a form of the page, acts on it if it names a host, and shows the page with the outcome.
// After a failure the form keeps what was typed.
func (s *site) submit(w http.ResponseWriter, r *http.Request, page *botView, form *formView, act func(form formView, host string) outcome) {
	result := s.read(w, r, form, act)
	if result.status == http.StatusOK {
		*form = formView{}
	}
	if result.wait > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(result.wait/time.Second)))
	}
	wait, err := page.locale.duration(result.wait)
	if err == nil {
		form.Notice, err = page.locale.say(result.message, placeholders{"Host": code(result.host), "Wait": wait})
	}
	if err != nil {
		s.fail(w, r, err)
		return
	}
	form.Failed = result.status != http.StatusOK
	s.render(w, r, result.status, *page)
}

func (s *site) read(w http.ResponseWriter, r *http.Request, form *formView, act func(formView, string) outcome) outcome {
	if s.origins.Check(r) != nil {
		return outcome{status: http.StatusForbidden, message: "error.origin"}
	}
	defer limitBody(w, r, maxFormBytes)()
	if err := r.ParseForm(); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return outcome{status: http.StatusRequestEntityTooLarge, message: "error.long"}
		}
		return outcome{status: http.StatusBadRequest, message: "error.form"}
	}
	*form = formView{
		Host:    typed(r.PostForm.Get("host")),
		Contact: typed(r.PostForm.Get("contact")),
		// Browsers count a line break as one character and send it as two.
		Message: strings.ReplaceAll(typed(r.PostForm.Get("message")), "\r\n", "\n"),
	}
	target, err := optout.ParseTarget(form.Host)
	if err != nil || target.Host == "" {
		return s.refused(optout.ErrBadHost)
	}
	return act(*form, target.Host)
}

// tooSoon rounds up, to what a person would say.
func tooSoon(wait time.Duration) outcome {
	unit := time.Second
	if wait > time.Minute {
		unit = time.Minute
	}
	return outcome{status: http.StatusTooManyRequests, message: "error.wait", wait: (wait + unit - 1).Truncate(unit)}
}

func (s *site) refused(err error) outcome {
	switch {
	case errors.Is(err, optout.ErrBadHost):
		return outcome{status: http.StatusBadRequest, message: "error.host"}
	case errors.Is(err, optout.ErrPublicSuffix):
		return outcome{status: http.StatusBadRequest, message: "error.suffix"}
	case errors.Is(err, optout.ErrTooLong):
		return outcome{status: http.StatusBadRequest, message: "error.long"}
	case errors.Is(err, optout.ErrTooMany):
		return outcome{status: http.StatusTooManyRequests, message: "error.full", wait: time.Hour}
	default:
		s.Log.Error("an opt-out request was not saved", "error", err)
		return outcome{status: http.StatusInternalServerError, message: "error.failed"}
	}
}
