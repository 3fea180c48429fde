//go:build !linux

package radiosim

import "errors"

// Listen works only on Linux, where one socket can serve all of 127.0.0.0/8 and nothing else.
func (*World) Listen(*CA) (stop func(), err error) {
	return nil, errors.New("a world on real sockets needs Linux; use Serve with a Network instead")
}
