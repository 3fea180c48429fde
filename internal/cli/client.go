package cli

import (
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/internal/app"
)

// call asks the running server, or opens the data directory for as long as the answer takes.
func call[In, Out any](cmd *cobra.Command, route admin.Route[In, Out], in In) (out Out, err error) {
	stop := showProgress(cmd, "working")
	defer stop()
	client, closeClient, err := app.Connect(cmd.Context(), dataDir(cmd), logger(cmd, slog.LevelError))
	if err != nil {
		return out, err
	}
	out, err = route.Call(cmd.Context(), client, in)
	return out, errors.Join(err, closeClient())
}

// ask calls a route and shows its answer.
func ask[In, Out any](cmd *cobra.Command, route admin.Route[In, Out], in In, text func(*printer, Out)) error {
	out, err := call(cmd, route, in)
	if err != nil {
		return err
	}
	return show(cmd, out, text)
}

func dataDir(cmd *cobra.Command) string { return cmd.Flag("data").Value.String() }

func logger(cmd *cobra.Command, level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
}
