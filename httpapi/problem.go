package httpapi

import (
	"cmp"
	"encoding/json"
	"net/http"
)

const problemType = "application/problem+json"

// Problem is the body of every error, as in RFC 9457.
type Problem struct {
	Status int    `json:"status"`
	Code   string `json:"code" doc:"For programs; it does not change."`
	Title  string `json:"title"`
	Detail string `json:"detail,omitempty"`
}

func (p Problem) Error() string { return cmp.Or(p.Detail, p.Title) }

// GetStatus lets a huma handler return a Problem as its error.
func (p Problem) GetStatus() int { return p.Status }

// ContentType tells huma how to label a Problem.
func (Problem) ContentType(string) string { return problemType }

// WriteProblem answers with p. An empty title becomes the name of the status.
func WriteProblem(w http.ResponseWriter, p Problem) {
	p.Title = cmp.Or(p.Title, http.StatusText(p.Status))
	w.Header().Set("Content-Type", problemType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // it fails only when the client has gone
}

func badParameter(name, fault string) Problem {
	return Problem{http.StatusBadRequest, "invalid_parameter", "Invalid parameter", name + ": " + fault}
}

// notFound never repeats the id, so that an opted-out station cannot be told from an unknown one.
func notFound(what string) Problem {
	return Problem{http.StatusNotFound, "not_found", "Not found", "There is no such " + what + "."}
}

func noTitleYet() Problem {
	return Problem{http.StatusNotFound, "no_title", "No title yet", "No title has been read from this station."}
}

func methodNotAllowed(allowed string) Problem {
	return Problem{http.StatusMethodNotAllowed, "method_not_allowed", "Method not allowed", "This route takes " + allowed + "."}
}

func rateLimited(why string) Problem {
	return Problem{http.StatusTooManyRequests, "rate_limited", "Too many requests", why + " Retry-After says how long to wait."}
}

func internalError() Problem {
	return Problem{http.StatusInternalServerError, "internal_error", "Internal error", "The server's log has the cause."}
}

func stalled(reason error) Problem {
	return Problem{http.StatusServiceUnavailable, "stalled", "The server has stalled", reason.Error()}
}

func cannotWrite() Problem {
	return Problem{http.StatusServiceUnavailable, "storage_failing", "Storage is failing", "New plays cannot be saved. The server's log has the cause."}
}
