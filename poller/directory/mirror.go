package directory

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tuneping/tuneping/optout/refusal"
	"github.com/tuneping/tuneping/poller/wire"
	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

const (
	listPath = "/json/stations"
	// anyMirror is the name that resolves to all mirrors.
	anyMirror = "all.api." + Default

	lookupTimeout = 10 * time.Second
	answerTimeout = 2 * time.Minute
	mirrorTimeout = 15 * time.Minute
	// Pages overlap, since the API sorts with no tie-break and rows can slip between two pages.
	maxOverlap = 100
	maxPages   = 1000
)

// SRVResolver is the part of net.Resolver that finds the mirrors.
type SRVResolver interface {
	LookupSRV(ctx context.Context, service, proto, name string) (string, []*net.SRV, error)
}

// discover lists radio-browser's mirrors in random order. None is named here, as they come and go.
func (s *Syncer) discover(ctx context.Context) (mirrors []streamurl.URL) {
	add := func(host string) {
		mirrors = append(mirrors, streamurl.URL{Scheme: "https", Host: host, Port: 443, Target: listPath})
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	_, records, _ := s.SRV.LookupSRV(ctx, "api", "tcp", Default)
	for _, i := range rand.Perm(len(records)) {
		if host, err := streamurl.ParseHost(records[i].Target); err == nil && strings.HasSuffix(host, "."+Default) {
			add(host)
		}
	}
	add(anyMirror)
	return mirrors
}

type waitError struct{ until time.Time }

func (e waitError) Error() string {
	return "it asked us to wait until " + e.until.UTC().Format(time.RFC3339)
}

// download tries one mirror after another.
func (s *Syncer) download(ctx context.Context, state *store.DirectoryState) (*File, error) {
	config, mirrors := s.Wire, s.Source.mirrors
	switch {
	case mirrors != nil:
		config.Allow = wire.Anywhere()
	case !config.Allow.Public():
		return nil, errors.New("it is on the public internet, which needs --contact and an --allow-net with public")
	default:
		mirrors = s.discover(ctx)
	}
	client := &http.Client{
		Transport: &http.Transport{
			DialContext: wire.NewClient(config).DialContext, TLSClientConfig: &tls.Config{RootCAs: config.RootCAs},
			TLSHandshakeTimeout: lookupTimeout, ResponseHeaderTimeout: answerTimeout, DisableKeepAlives: true,
		},
		// A redirect could lead to the click counter.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	var faults []string
	waits := map[string]time.Time{}
	maps.Copy(waits, state.NotBefore)
	maps.DeleteFunc(waits, func(_ string, until time.Time) bool { return until.Before(time.Now()) })
	state.NotBefore = waits
	for _, mirror := range mirrors {
		var f *File
		var err error = waitError{waits[mirror.Origin()]}
		if _, waiting := waits[mirror.Origin()]; !waiting {
			f, err = s.fetchAll(ctx, client, mirror)
		}
		if wait, asked := errors.AsType[waitError](err); asked {
			waits[mirror.Origin()] = wait.until
		} else if err == nil || ctx.Err() != nil {
			return f, err
		}
		faults = append(faults, mirror.Authority()+": "+err.Error())
	}
	return nil, errors.New(strings.Join(faults, "; "))
}

// fetchAll asks for everything at once, and then for more until nothing new comes: a mirror may cut a list short
// without saying so.
func (s *Syncer) fetchAll(ctx context.Context, client *http.Client, mirror streamurl.URL) (*File, error) {
	ctx, cancel := context.WithTimeout(ctx, mirrorTimeout)
	defer cancel()
	if !strings.HasSuffix(mirror.Target, listPath) {
		return s.fetch(ctx, client, mirror.String())
	}
	all, seen, offset := &File{}, map[string]bool{}, 0
	for range maxPages {
		page, err := s.fetch(ctx, client, fmt.Sprintf("%s?limit=%d&offset=%d", mirror, MaxStations, offset))
		if err != nil {
			return nil, err
		}
		had := len(all.Stations)
		for _, d := range page.Stations {
			if key := d.ID + d.URL.String(); !seen[key] {
				seen[key], all.Stations = true, append(all.Stations, d)
			}
		}
		switch rows := len(page.Stations) + len(page.Skipped); {
		case len(all.Stations) == 0:
			return nil, errors.New("its list is empty")
		case len(all.Stations) == had:
			return all, nil
		case len(all.Stations) > MaxStations:
			return nil, fmt.Errorf("it lists more than %d stations", MaxStations)
		default:
			all.Skipped, offset = append(all.Skipped, page.Skipped...), offset+rows-min(rows/10, maxOverlap)
		}
	}
	return nil, errors.New("its list does not end")
}

func (s *Syncer) fetch(ctx context.Context, client *http.Client, target string) (*File, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", s.Wire.UserAgent)
	resp, err := client.Do(req)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err
	} else if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if wait, asked := refusal.RetryAfter(refusal.Answer{Status: resp.StatusCode, Header: resp.Header}, time.Now()); asked {
		return nil, waitError{time.Now().Add(wait)}
	}
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answered %d", resp.StatusCode)
	}
	f, err := read(resp.Body)
	if err == nil && f.Format != formatJSON {
		return nil, errors.New("its answer is not a list of stations in JSON")
	}
	return f, err
}
