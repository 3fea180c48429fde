package cli

import (
	"errors"
	"io"
	"log/slog"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/internal/app"
)

// connected reaches the running server, or opens the data directory for as long as use takes.
func connected(cmd *cobra.Command, use func(*http.Client) error) error {
	stop := showProgress(cmd, "working")
	defer stop()
	client, closeClient, err := app.Connect(cmd.Context(), dataDir(cmd), logger(cmd, slog.LevelError))
	if err != nil {
		return err
	}
	return errors.Join(use(client), closeClient())
}

func call[In, Out any](cmd *cobra.Command, route admin.Route[In, Out], in In) (out Out, err error) {
	err = connected(cmd, func(client *http.Client) (err error) {
		out, err = route.Call(cmd.Context(), client, in)
		return err
	})
	return out, err
}

// upload sends a file, or standard input for "-".
func upload[Out any](cmd *cobra.Command, route admin.Upload[Out], name string) (out Out, err error) {
	err = withFile(cmd, name, func(file io.Reader) error {
		return connected(cmd, func(client *http.Client) (err error) {
			out, err = route.Call(cmd.Context(), client, file)
			return err
		})
	})
	return out, err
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
