package radiosim

import (
	"io"
	"sync"
)

// group runs one goroutine for each open connection and can end them all.
type group struct {
	stopped chan struct{}
	running sync.WaitGroup

	mu   sync.Mutex
	open map[io.Closer]struct{} // nil once stopped
}

func newGroup() *group {
	return &group{stopped: make(chan struct{}), open: map[io.Closer]struct{}{}}
}

func (g *group) run(x *exchange) {
	g.mu.Lock()
	defer g.mu.Unlock()
	x.stopped = g.stopped
	if g.open == nil {
		x.finish()
		return
	}
	g.open[x.link] = struct{}{}
	g.running.Go(func() {
		x.serve()
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.open, x.link)
	})
}

func (g *group) stop() {
	g.mu.Lock()
	if g.open != nil {
		close(g.stopped)
	}
	for c := range g.open {
		_ = c.Close()
	}
	g.open = nil
	g.mu.Unlock()
	g.running.Wait()
}
