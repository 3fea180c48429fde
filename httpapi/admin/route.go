package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tuneping/tuneping/httpapi"
	"github.com/tuneping/tuneping/optout"
)

const maxBodyBytes = 1 << 30

// Route is a method and path with the types of its JSON bodies, so that both ends agree at compile time.
type Route[In, Out any] string

// None is the input of a route that takes none.
type None struct{}

func (r Route[In, Out]) handle(mux httpapi.Mux, do func(In) (Out, error)) {
	r.handleUntilGone(mux, func(_ context.Context, in In) (Out, error) { return do(in) })
}

// handleUntilGone gives do a context that ends when the command does.
func (r Route[In, Out]) handleUntilGone(mux httpapi.Mux, do func(context.Context, In) (Out, error)) {
	mux.HandleFunc(string(r), func(w http.ResponseWriter, req *http.Request) {
		var out Out
		in, err := decode[In](w, req)
		if err == nil {
			out, err = do(req.Context(), in)
		}
		answer(w, out, err)
	})
}

func decode[In any](w http.ResponseWriter, req *http.Request) (in In, err error) {
	if req.Method != http.MethodPost {
		return in, nil
	}
	decoder := json.NewDecoder(http.MaxBytesReader(w, req.Body, maxBodyBytes))
	// A newer command must not have an option such as a dry run ignored.
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&in); err != nil {
		return in, badInput("the server cannot read this request (%v); restart it if tuneping was upgraded", err)
	}
	return in, nil
}

func answer[Out any](w http.ResponseWriter, out Out, err error) {
	if err != nil {
		httpapi.WriteProblem(w, problemOf(err))
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(out) // fails only when the command has gone
}

// Call sends in through a client that reaches the admin's API. The error's text is one line for the admin.
func (r Route[In, Out]) Call(ctx context.Context, client *http.Client, in In) (out Out, err error) {
	var body io.Reader = http.NoBody
	if strings.HasPrefix(string(r), http.MethodPost) {
		if body, err = encode(in); err != nil {
			return out, err
		}
	}
	err = exchange(ctx, client, string(r), body, func(answer io.Reader) error { return json.NewDecoder(answer).Decode(&out) })
	return out, err
}

func encode[In any](in In) (io.Reader, error) {
	encoded, err := json.Marshal(in)
	return bytes.NewReader(encoded), err
}

// failureTrailer tells of an error that came after the answer had begun.
const failureTrailer = "Tuneping-Failure"

func exchange(ctx context.Context, client *http.Client, route string, body io.Reader, read func(io.Reader) error) error {
	method, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequestWithContext(ctx, method, "http://tuneping"+path, body)
	if err != nil {
		return err
	}
	resp, err := client.Do(req)
	if ctx.Err() != nil && err != nil {
		return errors.New("interrupted")
	} else if err != nil {
		return fmt.Errorf("the server did not answer, so check with `tuneping status` and try again: %w", errors.Unwrap(err))
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		if err = read(resp.Body); err == nil && resp.Trailer.Get(failureTrailer) != "" {
			return errors.New(resp.Trailer.Get(failureTrailer))
		}
		return err
	}
	var p httpapi.Problem
	if json.NewDecoder(resp.Body).Decode(&p) != nil || p.Detail == "" {
		return fmt.Errorf("the server answered %s; restart it if tuneping was upgraded", resp.Status)
	}
	return errors.New(p.Detail)
}

func problem(status int, code, format string, args ...any) httpapi.Problem {
	return httpapi.Problem{Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
}

func badInput(format string, args ...any) httpapi.Problem {
	return problem(http.StatusBadRequest, "bad_input", format, args...)
}

func problemOf(err error) httpapi.Problem {
	if p, ok := errors.AsType[httpapi.Problem](err); ok {
		return p
	}
	if p, ok := httpapi.WishlistProblem(err); ok {
		return p
	}
	if optout.IsBadInput(err) {
		return badInput("%v", err)
	}
	return problem(http.StatusInternalServerError, "internal", "%v", err)
}
