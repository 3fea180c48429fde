package app

import (
	"context"

	"github.com/tuneping/tuneping/poller"
	"github.com/tuneping/tuneping/store"
)

// polling is a poller that takes up its state in the background, so that the site answers meanwhile.
// In a lone command it is nil.
type polling struct {
	loaded chan struct{}
	poller *poller.Poller // nil until then, and where that failed
}

func (p *polling) run(ctx context.Context, config poller.Config) error {
	made, err := poller.New(config)
	if err == nil {
		p.poller = made
	}
	if close(p.loaded); err != nil {
		return err
	}
	return made.Run(ctx)
}

// wait returns the poller once it is loaded, or nil where there is none.
func (p *polling) wait() *poller.Poller {
	if p == nil {
		return nil
	}
	<-p.loaded
	return p.poller
}

// now is nil while it is loading.
func (p *polling) now() *poller.Poller {
	if p == nil {
		return nil
	}
	select {
	case <-p.loaded:
		return p.poller
	default:
		return nil
	}
}

// settle need not wait: a poller that is loading has no connection, and will see the opt-out before its first.
func (p *polling) settle() {
	if running := p.now(); running != nil {
		running.Settle()
	}
}

func (p *polling) pace() store.Pace {
	if running := p.now(); running != nil {
		return running.Pace()
	}
	return store.Pace{}
}

// RecheckRobots is for /bot.
func (p *polling) RecheckRobots(host string) (origins int) {
	if running := p.wait(); running != nil {
		return running.RecheckRobots(host)
	}
	return 0
}

func (s *services) traffic() (store.Traffic, error) {
	if running := s.polling.now(); running != nil {
		return running.Traffic(), nil
	}
	return s.store.Traffic().Get()
}
