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
		var in In
		if req.Method == http.MethodPost {
			decoder := json.NewDecoder(http.MaxBytesReader(w, req.Body, maxBodyBytes))
			// A newer command must not have an option such as a dry run ignored.
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&in); err != nil {
				httpapi.WriteProblem(w, badInput("the server cannot read this request (%v); restart it if tuneping was upgraded", err))
				return
			}
		}
		out, err := do(req.Context(), in)
		if err != nil {
			httpapi.WriteProblem(w, problemOf(err))
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(out) // fails only when the command has gone
	})
}

// Call sends in through a client that reaches the admin's API. The error's text is one line for the admin.
func (r Route[In, Out]) Call(ctx context.Context, client *http.Client, in In) (out Out, err error) {
	method, path, _ := strings.Cut(string(r), " ")
	var body io.Reader = http.NoBody
	if method == http.MethodPost {
		encoded, err := json.Marshal(in)
		if err != nil {
			return out, err
		}
		body = bytes.NewReader(encoded)
	}
	req, err := http.NewRequestWithContext(ctx, method, "http://tuneping"+path, body)
	if err != nil {
		return out, err
	}
	resp, err := client.Do(req)
	if err != nil {
		return out, fmt.Errorf("the server did not answer, so check with `tuneping status` and try again: %w", errors.Unwrap(err))
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		return out, json.NewDecoder(resp.Body).Decode(&out)
	}
	var p httpapi.Problem
	if json.NewDecoder(resp.Body).Decode(&p) != nil || p.Detail == "" {
		return out, fmt.Errorf("the server answered %s; restart it if tuneping was upgraded", resp.Status)
	}
	return out, errors.New(p.Detail)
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
	if optout.IsBadInput(err) {
		return badInput("%v", err)
	}
	return problem(http.StatusInternalServerError, "internal", "%v", err)
}
