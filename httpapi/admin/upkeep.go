package admin

import (
	"context"
	"io"

	"github.com/tuneping/tuneping/store"
)

// CheckQuery says how to check the store.
type CheckQuery struct {
	// Recount first makes the counts those of the history files that there are.
	Recount bool `json:"recount,omitempty"`
}

func (c Config) backup(None) (func(io.Writer) error, error) {
	return func(out io.Writer) error { return c.Store.Backup(out, c.Connections) }, nil
}

func (c Config) check(ctx context.Context, q CheckQuery) (store.Checked, error) {
	if q.Recount {
		if err := c.Store.Recount(); err != nil {
			return store.Checked{}, err
		}
	}
	return c.Store.Check(ctx)
}
