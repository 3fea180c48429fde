package cli

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// quietFor keeps quick commands from flickering.
const quietFor = 400 * time.Millisecond

// showProgress spins on a terminal until stop is called.
func showProgress(cmd *cobra.Command, what string) (stop func()) {
	if !onTerminal(cmd) {
		return func() {}
	}
	ctx, cancel := context.WithCancel(cmd.Context())
	var wg sync.WaitGroup
	wg.Go(func() {
		select {
		case <-ctx.Done():
		case <-time.After(quietFor):
			bar := newBar(cmd, what, -1)
			<-ctx.Done()
			_ = bar.Finish() // only the display can fail
		}
	})
	return func() {
		cancel()
		wg.Wait()
	}
}

// newBar is a spinner where total is -1, and invisible off a terminal.
func newBar(cmd *cobra.Command, what string, total int64) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionSetVisibility(onTerminal(cmd)),
		progressbar.OptionSetDescription(what), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
}

func onTerminal(cmd *cobra.Command) bool {
	f, ok := cmd.ErrOrStderr().(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
