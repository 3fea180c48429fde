package e2e

import (
	"context"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

func browser(t *testing.T) context.Context {
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(program(t, "chromium", "chromium-browser", "google-chrome"))}
	for flag := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(flag, true))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopWaiting := context.WithTimeout(context.Background(), 2*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser(); stopWaiting() })
	return ctx
}

func TestTheDemoInABrowser(t *testing.T) {
	t.Parallel()
	ctx := browser(t)
	tp, scratch := newTuneping(t), t.TempDir()
	tp.env = []string{"TMPDIR=" + scratch}
	tp.start("demo")
	text := func(selector chromedp.CSS) string {
		t.Helper()
		found, err := chromedp.Run(ctx, chromedp.Text(selector))
		must(t, err)
		return strings.TrimSpace(found)
	}

	must(t, chromedp.Do(ctx, chromedp.Navigate(tp.url)))
	song := text(`#results a[href^="/tracks/"]`)
	// Results come while typing, with no key to submit.
	must(t, chromedp.Do(ctx, chromedp.SendKeys(chromedp.CSS(`input[name=q]`), song), chromedp.WaitVisible(chromedp.CSS(`#results article`))))
	eventually(t, "the song is the first result", func() bool { return text(`#results article a[href^="/tracks/"]`) == song })
	station := text(`#results article a[href^="/stations/"]`)
	must(t, chromedp.Do(ctx, chromedp.Click(chromedp.CSS(`#results article a[href^="/stations/"]`)), chromedp.WaitVisible(chromedp.CSS(`time.clock`))))
	if page := text("main"); !strings.Contains(page, station) || !strings.Contains(page, song) {
		t.Errorf("the page of %q does not list %q:\n%s", station, song, page)
	}

	if status := tp.signal(syscall.SIGINT); status != 0 {
		t.Errorf("Ctrl-C ended it with status %d", status)
	}
	for _, dir := range []string{scratch, tp.data} {
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("the demo left %v behind", left)
		}
	}
}
