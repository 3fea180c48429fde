//go:build !linux

package wire

const bytesWaiting = 0

// expecting is nothing where a shrinking window has not been measured.
func expecting(Request) int { return 0 }
