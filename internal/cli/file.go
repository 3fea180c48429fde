package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
)

// readFile parses a file, or standard input for "-", with progress on a terminal.
func readFile[T any](cmd *cobra.Command, name string, parse func(io.Reader) (T, error)) (v T, err error) {
	in := cmd.InOrStdin()
	if name == "-" {
		name = "standard input"
	} else {
		f, err := os.Open(name)
		if err != nil {
			return v, fmt.Errorf("cannot open %s: %w; check the path", name, errors.Unwrap(err))
		}
		defer f.Close()
		info, err := f.Stat()
		if err != nil || info.IsDir() {
			return v, fmt.Errorf("%s is not a file; give a file, or - for standard input", name)
		}
		if in = f; info.Size() > 0 {
			bar := newBar(cmd, "reading", info.Size())
			defer bar.Close()
			in = io.TeeReader(f, bar)
		}
	}
	// A read of a terminal or a pipe cannot be interrupted, so it is left behind.
	type result struct {
		v   T
		err error
	}
	done := make(chan result, 1)
	go func() {
		v, err := parse(in)
		done <- result{v, err}
	}()
	select {
	case <-cmd.Context().Done():
		return v, errors.New("interrupted; nothing was changed")
	case r := <-done:
		if r.err != nil {
			return v, fmt.Errorf("%s: %w", name, r.err)
		}
		return r.v, nil
	}
}
