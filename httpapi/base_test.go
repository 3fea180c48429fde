package httpapi_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tuneping/tuneping/httpapi"
)

func TestASubPathIsTakenOffWhateverItsLetters(t *testing.T) {
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.EscapedPath()) })
	for _, base := range []string{"/radio", "/~me/a.b", "/r%C3%A1dio", "/my%20radio"} {
		for _, path := range []string{"/", "/stations", "/stations/a%2Fb"} {
			for _, asked := range []string{base + path, path} {
				answer := httptest.NewRecorder()
				httpapi.Under(httpapi.BasePath("https://tunes.example"+base), echo).ServeHTTP(answer, httptest.NewRequest(http.MethodGet, asked, nil))
				if answer.Body.String() != path {
					t.Errorf("under %s, %s became %q", base, asked, answer.Body)
				}
			}
		}
	}
}
