package robots

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// filled repeats a line, numbered, until the file has size bytes.
func filled(size int, format string) string {
	var b strings.Builder
	for i := 0; b.Len() < size; i++ {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestLargeFileIsObeyedExactly(t *testing.T) {
	both(all+filled(500<<10, "Disallow:/*page%d.php\n")+"Disallow:/last", func(r Rules) {
		for target, want := range map[string]bool{"/live.mp3": true, "/.php/page17000": true, "/a/page17000.php": false, "/last": false} {
			if allowed, rule := r.Check(target); allowed != want {
				t.Errorf("%s: allowed %v by %q", target, allowed, rule)
			}
		}
	})
}

func TestLineCutBySizeLimitIsDropped(t *testing.T) {
	const start, cut = all + "Disallow: /a\n", "\nDisallow: /"
	file := start + strings.Repeat("#", MaxSize-len(start)-len(cut)) + cut + "private\nDisallow: /s\n"
	for _, r := range []Rules{parse(file), parse(file[:MaxSize])} {
		if got := r.Text(); got != all+"Disallow:/a\n" {
			t.Errorf("kept %q", got)
		}
	}
}

func hostileFiles() map[string]string {
	return map[string]string{
		"wildcards":  all + filled(MaxSize, "Disallow:/*a*a*%d*a$\n"),
		"near":       all + filled(MaxSize, "Allow:/*%d*a$\n"),
		"one-rule":   all + "Disallow: /" + strings.Repeat("*a", 250_000) + "$\n",
		"one-line":   all + filled(MaxSize-100, "Disallow:/%d ") + "\n",
		"list":       all + "Disallow: " + filled(MaxSize-100, "/%d ") + "\n",
		"many-names": filled(MaxSize/2, "User-agent:*,%d\n") + filled(MaxSize/2, "Disallow:/%d\n"),
	}
}

func hostileTarget() string { return "/" + filled(16<<10, "a%d") }

func TestHostileFilesStayBounded(t *testing.T) {
	for name, file := range hostileFiles() {
		r := parse(file)
		if text := r.Text(); len(text) >= MaxSize || parse(text).Text() != text {
			t.Errorf("%s: the stored text has %d bytes and does not parse back", name, len(text))
		}
		if _, rule := r.Check(hostileTarget()); len(rule) > 210 {
			t.Errorf("%s: the evidence has %d bytes", name, len(rule))
		}
	}
}

func TestRuleTooCostlyToTestCountsAgainstUs(t *testing.T) {
	costly, target := strings.Repeat("*a", 1000), "/"+strings.Repeat("a", 2000)
	if allowed, _ := parse(all + "Disallow: /" + costly).Check(target); allowed {
		t.Error("the Disallow was ignored")
	}
	if allowed, _ := parse(all + "Disallow: /\nAllow: /" + costly).Check(target); allowed {
		t.Error("the Allow was trusted untested")
	}
}

func BenchmarkCheck(b *testing.B) {
	r := parse(all + "Disallow: /wp-admin/\nAllow: /wp-admin/ajax.php\nDisallow: /*?s=\nDisallow: /*.pdf$\nDisallow: /\nAllow: /live")
	b.ReportAllocs()
	for b.Loop() {
		r.Check("/live/radio.mp3?type=http")
	}
}

func BenchmarkHostile(b *testing.B) {
	for name, file := range hostileFiles() {
		b.Run(name+"/parse", func(b *testing.B) {
			var before, after runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&before)
			var r Rules
			for b.Loop() {
				r = parse(file)
			}
			runtime.GC()
			runtime.ReadMemStats(&after)
			runtime.KeepAlive(r)
			b.ReportMetric((float64(after.HeapAlloc)-float64(before.HeapAlloc))/1e6, "MB-kept")
		})
		b.Run(name+"/check", func(b *testing.B) {
			r, target := parse(file), hostileTarget()
			for b.Loop() {
				r.Check(target)
			}
		})
	}
}
