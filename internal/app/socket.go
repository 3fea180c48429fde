package app

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
)

const (
	// socketDir is always 0700, even inside a data directory that is not.
	socketDir  = "run"
	socketName = "admin.sock"
	// maxSocketPath is what fits in a socket address on macOS, which has the least room.
	maxSocketPath = 103
)

// withSocketPath gives use a path to the admin socket that is short enough, through a passing link if need be.
func withSocketPath[T any](dataDir string, use func(path string) (T, error)) (result T, err error) {
	dir, err := filepath.Abs(filepath.Join(dataDir, socketDir))
	if err != nil {
		return result, err
	}
	if path := filepath.Join(dir, socketName); len(path) <= maxSocketPath {
		return use(path)
	}
	short, err := os.MkdirTemp("/tmp", "tuneping-")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(short)
	if err := os.Symlink(dir, filepath.Join(short, socketDir)); err != nil {
		return result, err
	}
	return use(filepath.Join(short, socketDir, socketName))
}

// listenSocket must be called with the store open: its lock proves that a socket found there is stale.
func listenSocket(dataDir string) (net.Listener, error) {
	dir := filepath.Join(dataDir, socketDir)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := os.Chmod(dir, 0o700); err != nil {
		return nil, err
	}
	if err := os.Remove(filepath.Join(dir, socketName)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	return withSocketPath(dataDir, func(path string) (net.Listener, error) { return net.Listen("unix", path) })
}

func dialSocket(ctx context.Context, dataDir string) (net.Conn, error) {
	if _, err := os.Stat(filepath.Join(dataDir, socketDir, socketName)); err != nil {
		return nil, err
	}
	return withSocketPath(dataDir, func(path string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", path)
	})
}

func serverAnswers(ctx context.Context, dataDir string) bool {
	conn, err := dialSocket(ctx, dataDir)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}
