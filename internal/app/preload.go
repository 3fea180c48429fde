package app

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// preload reads files, and those in directories, into the system's cache. They are mapped, and a search that had to
// fetch its pages from the disk one by one would hold up everything else on a single core.
func preload(ctx context.Context, paths ...string) {
	const step = 1 << 20
	for _, path := range paths {
		// It is only a saving, and the index's files come and go.
		_ = filepath.WalkDir(path, func(path string, _ fs.DirEntry, _ error) error {
			if f, err := os.Open(path); err == nil {
				for err == nil && ctx.Err() == nil {
					_, err = io.CopyN(io.Discard, f, step)
				}
				_ = f.Close()
			}
			return ctx.Err()
		})
	}
}
