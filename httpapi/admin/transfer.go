package admin

import (
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/tuneping/tuneping/httpapi"
)

// Upload is a route that takes a file of any size, and answers in JSON.
type Upload[Out any] string

func (r Upload[Out]) handle(mux httpapi.Mux, do func(context.Context, io.Reader) (Out, error)) {
	mux.HandleFunc(string(r), func(w http.ResponseWriter, req *http.Request) {
		out, err := do(req.Context(), req.Body)
		if err == nil { // the command would take a part that is left unread for a broken connection
			_, err = io.Copy(io.Discard, req.Body)
		}
		answer(w, out, err)
	})
}

// Call sends the file.
func (r Upload[Out]) Call(ctx context.Context, client *http.Client, file io.Reader) (out Out, err error) {
	err = exchange(ctx, client, string(r), io.NopCloser(file), func(body io.Reader) error { return json.NewDecoder(body).Decode(&out) })
	return out, err
}

// Download is a route that takes JSON, and answers with a file of any size.
type Download[In any] string

// handle lets prepare refuse the request before anything is sent.
func (r Download[In]) handle(mux httpapi.Mux, prepare func(In) (write func(io.Writer) error, err error)) {
	mux.HandleFunc(string(r), func(w http.ResponseWriter, req *http.Request) {
		var write func(io.Writer) error
		in, err := decode[In](w, req)
		if err == nil {
			write, err = prepare(in)
		}
		if err != nil {
			httpapi.WriteProblem(w, problemOf(err))
			return
		}
		w.Header().Set("Trailer", failureTrailer)
		if err := write(w); err != nil {
			w.Header().Set(failureTrailer, err.Error())
		}
	})
}

// Call copies the file to out. After an error what was copied is not the whole.
func (r Download[In]) Call(ctx context.Context, client *http.Client, in In, out io.Writer) error {
	body, err := encode(in)
	if err != nil {
		return err
	}
	return exchange(ctx, client, string(r), body, func(file io.Reader) error {
		_, err := io.Copy(out, file)
		return err
	})
}
