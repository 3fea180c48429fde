package doctor

import (
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"

	"github.com/tuneping/tuneping/poller/policy"
	"github.com/tuneping/tuneping/store/streamurl"
)

const maxPageBytes = 1 << 20

var errOutside = errors.New("outside --allow-net")

// botPage knows this instance's page by the User-Agent and the contact that it states.
func (d Doctor) botPage(ctx context.Context, s Settings) finding {
	if s.PublicURL == "" {
		return Warning.because("none is set, so operators cannot reach /bot; set --public-url")
	}
	u, err := streamurl.Parse(s.PublicURL)
	if err != nil {
		return Failed.because("--public-url: %v", err)
	}
	url := strings.TrimSuffix(strings.TrimRight(u.String(), "/"), "/bot") + "/bot"
	page, err := d.fetch(ctx, url)
	states := func(text string) bool { return strings.Contains(strings.ToLower(page), strings.ToLower(text)) }
	switch {
	case errors.Is(err, errOutside) && !d.Allow.Public():
		return Skipped.because("%v", err)
	case err != nil:
		return Failed.because("%v; check that the server runs and that --public-url leads to it", err)
	case !states(policy.RobotsToken):
		return Failed.because("%s is not the bot's page; make --public-url lead to this server", url)
	case !states("(+"+url+")") || !states(s.Contact):
		return Failed.because("%s names another public URL or contact, so it is another instance's; give this one's own", url)
	}
	return OK.because("%s is this instance's page", url)
}

func (d Doctor) fetch(ctx context.Context, url string) (string, error) {
	client := d.Client
	if client == nil {
		client = &http.Client{Transport: &http.Transport{DialContext: d.dial, DisableKeepAlives: true}}
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	resp, err := client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s answers %d", url, resp.StatusCode)
	}
	page, err := io.ReadAll(io.LimitReader(resp.Body, maxPageBytes))
	return html.UnescapeString(string(page)), err
}

// dial checks the address that it connects to, so that a redirect cannot leave the list either.
func (d Doctor) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	var addrs []netip.Addr
	if addr, notLiteral := netip.ParseAddr(host); notLiteral == nil {
		addrs = append(addrs, addr)
	} else if host == "localhost" {
		addrs = append(addrs, netip.AddrFrom4([4]byte{127, 0, 0, 1}))
	} else if d.Allow.Public() {
		if addrs, err = d.Resolver.LookupNetIP(ctx, "ip", host); err != nil {
			return nil, err
		}
	}
	err = fmt.Errorf("%s is %w", host, errOutside)
	for _, addr := range addrs {
		if d.Allow.Permits(addr) {
			var conn net.Conn
			dialer := net.Dialer{Timeout: policy.ConnectTimeout}
			if conn, err = dialer.DialContext(ctx, network, net.JoinHostPort(addr.Unmap().String(), port)); err == nil {
				return conn, nil
			}
		}
	}
	return nil, err
}
