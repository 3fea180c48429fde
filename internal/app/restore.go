package app

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/store"
)

// Restore puts a backup into a data directory that no other process is using.
func Restore(ctx context.Context, dataDir string, backup io.Reader, replace bool) (store.Restored, error) {
	makePrivateIfEmpty(dataDir)
	r, err := store.Restored{}, store.ErrLocked
	// A server whose main file was deleted holds no lock that a restore would meet.
	if !serverAnswers(ctx, dataDir) {
		r, err = store.Restore(ctx, dataDir, backup, store.RestoreOptions{Replace: replace, KeepTables: []string{optout.RequestsTable}})
	}
	switch {
	case errors.Is(err, store.ErrLocked):
		return r, fmt.Errorf("a tuneping server or command is running on %s; stop it first", dataDir)
	case errors.Is(err, store.ErrHasData):
		return r, fmt.Errorf("%s holds data already; add --replace to set that aside, or restore into another --data", dataDir)
	}
	return r, err
}
