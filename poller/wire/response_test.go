package wire

import (
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

func TestReadResponseTakesWhatServersSend(t *testing.T) {
	for raw, want := range map[string]struct {
		status        int
		metaint, body string
	}{
		"ICY 200 OK\r\nicy-metaint : 8192\r\n\r\nx":                                     {200, "8192", "x"},
		"HTTP/1.0 200 OK\nno colon\nicy-name:\x01\xe9\nContent-Length: -1\n\nx":         {200, "", "x"},
		"HTTP/1.0 200 OK\r\nTransfer-Encoding: Chunked\r\n\r\n1\r\nx\r\n0\r\n\r\n":      {200, "", "x"},
		"HTTP/1.1 200\r\nTransfer-Encoding: identity\r\nContent-Length: 1\r\n\r\nxy":    {200, "", "x"},
		"HTTP/1.1 200 OK\r\nContent-Length: 0\r\nIcy-MetaInt: 1\r\n\r\nx":               {200, "1", "x"},
		"HTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\nHTTP/1.1 404 Not Found\r\n\r\ngone": {404, "", "gone"},
		"ICY 401 Service Unavailable\r\nicy-notice1: cut":                               {401, "", ""},
	} {
		resp, err := ReadResponse(iotest.OneByteReader(strings.NewReader(raw)))
		if err != nil {
			t.Errorf("%q: %v", raw, err)
			continue
		}
		if body, err := io.ReadAll(resp.Body); err != nil || resp.Status != want.status || string(body) != want.body || resp.Header.Get("Icy-Metaint") != want.metaint {
			t.Errorf("%q: %+v, %q, %v", raw, resp, body, err)
		}
	}
}

func TestReadResponseRefusesWhatIsNoAnswer(t *testing.T) {
	for raw, want := range map[string]error{
		"":                        ErrNoAnswer,
		"\xff\xfb\x90\x64":        ErrNotHTTP,
		"HTTP/1.1 OK\r\n\r\n":     ErrNotHTTP,
		"HTTP/1.1 200 OK\r\nX-Ro": io.EOF,
		"HTTP/1.1 200 OK\r\n" + strings.Repeat("A: b\r\n", 20_000): ErrHeadTooLarge,
		"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nshort":        io.ErrUnexpectedEOF,
	} {
		resp, err := ReadResponse(strings.NewReader(raw))
		if err == nil {
			_, err = io.ReadAll(resp.Body)
		}
		if !errors.Is(err, want) {
			t.Errorf("%.40q: %v, want %v", raw, err, want)
		}
	}
}

func TestRecordedAnswersKeepTheirStatusHoweverTheyAreDamaged(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/icecast/*.http")
	if len(files) == 0 {
		t.Fatal("no recordings")
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		whole, err := ReadResponse(strings.NewReader(string(content)))
		if err != nil || whole.Header.Get("Server") != "Icecast 2.4.4" {
			t.Fatalf("%s: %+v, %v", file, whole, err)
		}
		firstLine := strings.Index(string(content), "\n") + 1
		for range 50 {
			damaged := []byte(string(content[:firstLine+random.IntN(len(content)-firstLine)+1]))
			damaged[firstLine+random.IntN(len(damaged)-firstLine)] = byte(random.Uint32())
			if resp, err := ReadResponse(strings.NewReader(string(damaged))); err == nil && resp.Status != whole.Status || err != nil && whole.Status >= 400 {
				t.Fatalf("%q: %+v, %v", damaged, resp, err)
			}
		}
	}
}
