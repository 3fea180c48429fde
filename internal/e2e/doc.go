// Package e2e tests the built binary against real programs on loopback: Icecast, ffmpeg and Chromium.
// A test skips where its program is missing, except in CI, where it fails.
package e2e
