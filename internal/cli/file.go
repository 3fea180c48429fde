package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
)

// withFile opens a file, or standard input for "-", with progress on a terminal. An error of use names the file.
func withFile(cmd *cobra.Command, name string, use func(io.Reader) error) error {
	in := cmd.InOrStdin()
	if name == "-" {
		name = "standard input"
	} else {
		f, err := os.Open(name)
		if err != nil {
			return fmt.Errorf("cannot open %s: %w; check the path", name, errors.Unwrap(err))
		}
		defer f.Close()
		info, err := f.Stat()
		if err != nil || info.IsDir() {
			return fmt.Errorf("%s is not a file; give a file, or - for standard input", name)
		}
		if in = f; info.Size() > 0 {
			bar := newBar(cmd, "reading", info.Size())
			defer bar.Close()
			in = io.TeeReader(f, bar)
		}
	}
	// A read of a terminal or a pipe cannot be interrupted, so it is left behind.
	interruptible, feed := io.Pipe()
	defer interruptible.Close()
	defer context.AfterFunc(cmd.Context(), func() { feed.CloseWithError(errors.New("interrupted; nothing was changed")) })()
	go func() {
		_, err := io.Copy(feed, in)
		feed.CloseWithError(err)
	}()
	if err := use(interruptible); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// readFile parses a file as withFile opens it.
func readFile[T any](cmd *cobra.Command, name string, parse func(io.Reader) (T, error)) (v T, err error) {
	err = withFile(cmd, name, func(file io.Reader) (err error) {
		v, err = parse(file)
		return err
	})
	return v, err
}
