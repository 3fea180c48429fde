package app

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/tuneping/tuneping/store"
	"github.com/tuneping/tuneping/store/streamurl"
)

// pretendInternet gives names addresses, and leads every dial to a server of the test on loopback.
type pretendInternet struct {
	tls, plain net.Addr
	mu         sync.Mutex
	dialled    []string
}

func (*pretendInternet) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	addr := map[string]string{"lan.example.com": "192.168.1.9", "local.example.com": "127.0.0.1", "radio.example.com": "93.184.216.35"}[host]
	if addr == "" {
		addr = "93.184.216.34"
	}
	return []netip.Addr{netip.MustParseAddr(addr)}, nil
}

func (n *pretendInternet) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	n.mu.Lock()
	n.dialled = append(n.dialled, address)
	n.mu.Unlock()
	if strings.HasSuffix(address, ":443") {
		return new(net.Dialer).DialContext(ctx, network, n.tls.String())
	}
	return new(net.Dialer).DialContext(ctx, network, n.plain.String())
}

// browser is the receiving end of a push subscription, as in RFC 8291.
type browser struct {
	key  *ecdh.PrivateKey
	auth []byte
}

func (b browser) decrypt(t *testing.T, message []byte) []byte {
	salt, serverKey, sealed := message[:16], message[21:21+message[20]], message[21+message[20]:]
	server, err := ecdh.P256().NewPublicKey(serverKey)
	must(t, err)
	shared, err := b.key.ECDH(server)
	must(t, err)
	derive := func(secret, salt []byte, info string, length int) []byte {
		key, err := hkdf.Key(sha256.New, secret, salt, info, length)
		must(t, err)
		return key
	}
	secret := derive(shared, b.auth, "WebPush: info\x00"+string(b.key.PublicKey().Bytes())+string(serverKey), 32)
	block, err := aes.NewCipher(derive(secret, salt, "Content-Encoding: aes128gcm\x00", 16))
	must(t, err)
	gcm, err := cipher.NewGCM(block)
	must(t, err)
	plain, err := gcm.Open(nil, derive(secret, salt, "Content-Encoding: nonce\x00", 12), sealed, nil)
	must(t, err)
	return bytes.TrimSuffix(bytes.TrimRight(plain, "\x00"), []byte{2})
}

type delivered struct {
	header http.Header
	body   []byte
}

func TestAVisitorsAlertReachesWebhookNtfyAndPushAndNothingPrivate(t *testing.T) {
	inbox := map[string]chan delivered{"hook.example.com/": make(chan delivered, 9), "ntfy.example.com/": make(chan delivered, 9), "push.example.com/sub": make(chan delivered, 9)}
	onAir := make(chan struct{})
	servers := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch where := r.Host + r.URL.Path; {
		case inbox[where] != nil:
			inbox[where] <- delivered{r.Header, body}
		case where == "radio.example.com/live":
			<-onAir
			w.Header().Set("Content-Type", "audio/mpeg")
			w.Header().Set("Icy-Metaint", "16")
			fmt.Fprintf(w, "%s\x04%s", strings.Repeat("\xff", 16), append([]byte("StreamTitle='BRÜME - Café <b>Vide</b>';"), make([]byte, 200)...))
		case r.URL.Path == "/redirect":
			http.Redirect(w, r, "https://hook.example.com/", http.StatusTemporaryRedirect)
		default:
			http.NotFound(w, r)
		}
	})
	secure, plain := httptest.NewTLSServer(servers), httptest.NewServer(servers)
	defer secure.Close()
	defer plain.Close()

	c := testConfig(t)
	c.AllowNet, c.PublicURL = "public,127.0.0.0/8,192.168.0.0/16", "https://tunes.example" // the dialer below reaches only the two servers
	set, err := c.settings()
	must(t, err)
	internet := &pretendInternet{tls: secure.Listener.Addr(), plain: plain.Listener.Addr()}
	set.wire.Dialer, set.wire.Resolver, set.wire.RootCAs = internet, internet, x509.NewCertPool()
	set.wire.RootCAs.AddCert(secure.Certificate())
	s, err := openServices(t.Context(), &set, store.Options{Throwaway: true})
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	ready, stopped := make(chan string), make(chan error)
	go func() { stopped <- s.serve(ctx, set, false, func(url string) { ready <- url }) }()
	site, token := <-ready+"/v1/wishlists", ""
	post := func(path, body string) (status int, data map[string]json.RawMessage) {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, site+path, strings.NewReader(body))
		must(t, err)
		req.Header.Set("Authorization", "Bearer "+token)
		resp, err := http.DefaultClient.Do(req)
		must(t, err)
		defer resp.Body.Close()
		var answer struct{ Data map[string]json.RawMessage }
		must(t, json.NewDecoder(resp.Body).Decode(&answer))
		return resp.StatusCode, answer.Data
	}
	text := func(v json.RawMessage) string { return strings.Trim(string(v), `"`) }
	_, list := post("", "")
	site, token = site+"/"+text(list["id"]), text(list["token"])
	post("/wishes", `{"artist":"Brüme"}`)

	for _, url := range []string{"http://lan.example.com/", "http://local.example.com/", plain.URL, "http://192.168.1.9/", "http://[::ffff:192.168.1.9]/"} {
		if status, _ := post("/destinations", `{"kind":"webhook","url":"`+url+`"}`); status != http.StatusBadRequest || len(internet.dialled) > 0 {
			t.Fatalf("%s: %d, after dialling %v", url, status, internet.dialled)
		}
	}
	if status, _ := post("/destinations", `{"kind":"webhook","url":"https://other.example.com/redirect"}`); status != http.StatusBadRequest || len(inbox["hook.example.com/"]) > 0 {
		t.Fatalf("a redirect gave %d", status)
	}

	key, err := ecdh.P256().GenerateKey(rand.Reader)
	must(t, err)
	phone, encode := browser{key, []byte("sixteen byte key")}, base64.RawURLEncoding.EncodeToString
	_, hook := post("/destinations", `{"kind":"webhook","url":"https://hook.example.com/"}`)
	post("/destinations", `{"kind":"ntfy","url":"ntfy.example.com/my-songs"}`)
	post("/destinations", fmt.Sprintf(`{"kind":"push","url":"https://push.example.com/sub","p256dh":%q,"auth":%q}`, encode(key.PublicKey().Bytes()), encode(phone.auth)))
	verifier, err := standardwebhooks.NewWebhook(text(hook["webhook_secret"]))
	must(t, err)
	receive := func() (bodies []string) {
		hook, ntfy, push := <-inbox["hook.example.com/"], <-inbox["ntfy.example.com/"], <-inbox["push.example.com/sub"]
		must(t, verifier.Verify(hook.body, hook.header))
		vapid, claims := regexp.MustCompile(`^vapid t=(\S+), k=(\S+)$`).FindStringSubmatch(push.header.Get("Authorization")), jwt.MapClaims{}
		_, _, err := jwt.NewParser().ParseUnverified(vapid[1], claims)
		if err != nil || vapid[2] != text(list["push_key"]) || claims["sub"] != "mailto:admin@example.org" || push.header.Get("TTL") == "0" {
			t.Errorf("the push has %v and %v: %v", push.header, claims, err)
		}
		return []string{string(hook.body), string(ntfy.body), string(phone.decrypt(t, push.body))}
	}
	for _, body := range receive() {
		if status, _ := post("/confirm", `{"code":"`+regexp.MustCompile(`code (\w{8})`).FindStringSubmatch(body)[1]+`"}`); status != http.StatusOK {
			t.Fatalf("confirming %s gave %d", body, status)
		}
	}

	close(onAir)
	_, err = s.store.PutStations([]store.Details{{ID: "quay", Name: "Quay FM", URL: streamurl.URL{Scheme: "http", Host: "radio.example.com", Port: 80, Target: "/live"}}})
	must(t, err)
	for i, body := range receive() {
		wanted := [][]string{
			{`"type":"wish.playing"`, `"play":{"station":{"id":"quay"`, `"wish":{`},
			{`"topic":"my-songs"`, `"title":"BRÜME - Café`, `"click":"https://tunes.example/stations/quay"`}, {`"title":"BRÜME - Café`},
		}[i]
		for _, want := range slices.Concat(wanted, []string{"ago on Quay FM", "http://radio.example.com/live"}) {
			if !strings.Contains(body, want) {
				t.Errorf("%s lacks %s", body, want)
			}
		}
	}
	time.Sleep(time.Second) // time for a second alert to show
	stop()
	must(t, <-stopped)
	must(t, s.close())
	for where, more := range inbox {
		if len(more) > 0 {
			t.Errorf("%s got more than one alert", where)
		}
	}
}
