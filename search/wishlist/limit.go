package wishlist

import (
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/net/publicsuffix"
	"golang.org/x/time/rate"
)

// Confirmations and tests go to a place that nobody there has agreed to, so they are rationed.
const (
	perURL, perURLEvery   = 3, time.Hour
	perList, perListEvery = 10, time.Hour
	perSite, perSiteEvery = 20, 3 * time.Minute // ntfy.sh and the push services are everybody's
	overall, overallEvery = 60, 20 * time.Second
	// remembered is more than the overall pace admits while a bucket fills, so none is dropped early.
	remembered = 8192
)

type messageLimit struct {
	buckets *simplelru.LRU[string, *rate.Limiter]
}

func newMessageLimit() messageLimit {
	buckets, _ := simplelru.NewLRU[string, *rate.Limiter](remembered, nil) // it fails only for a size below one
	return messageLimit{buckets}
}

// allow counts one message from a list to a URL, unless any of the rations is used up.
func (m messageLimit) allow(listID, target string) bool {
	u, err := url.Parse(target)
	if err != nil {
		return false
	}
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	site, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil {
		site = host
	}
	buckets := map[string]*rate.Limiter{
		"url " + hash("url", host+strings.TrimRight(u.Path, "/")): rate.NewLimiter(rate.Every(perURLEvery), perURL),
		"list " + listID: rate.NewLimiter(rate.Every(perListEvery), perList),
		"site " + site:   rate.NewLimiter(rate.Every(perSiteEvery), perSite),
		"all":            rate.NewLimiter(rate.Every(overallEvery), overall),
	}
	for key := range buckets {
		if known, found := m.buckets.Get(key); found {
			if buckets[key] = known; known.Tokens() < 1 {
				return false
			}
		}
	}
	for key, bucket := range buckets {
		bucket.Allow()
		m.buckets.Add(key, bucket)
	}
	return true
}
