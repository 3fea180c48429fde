package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
)

// printsData completes a command that shows its result as text or, with --json, as JSON.
func printsData(cmd *cobra.Command) *cobra.Command {
	cmd.Args = argsOfUse
	cmd.Flags().Bool("json", false, "print JSON")
	return cmd
}

func show[T any](cmd *cobra.Command, v T, text func(*printer, T)) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		return errors.Join(writeJSON(out, v), out.Flush())
	}
	p := &printer{tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)}
	text(p, v)
	return errors.Join(p.w.Flush(), out.Flush())
}

func writeJSON[T any](out *bufio.Writer, v T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return err
	}
	// JSON leaves some control characters as they are. Escaped, they mean the same. Flush reports a failed write.
	for _, r := range encoded.String() {
		if r != '\n' && steersTerminal(r) {
			fmt.Fprintf(out, `\u%04x`, r)
		} else {
			_, _ = out.WriteRune(r)
		}
	}
	return nil
}

// printer is the only way that text reaches the terminal, so that no stranger's title can steer it.
type printer struct{ w *tabwriter.Writer }

func (p *printer) line(format string, args ...any) {
	fmt.Fprintln(p.w, printable(fmt.Sprintf(format, args...)))
}

// row lines its cells up with those of the rows around it.
func (p *printer) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = printable(cell)
	}
	fmt.Fprintln(p.w, strings.Join(cells, "\t"))
}

// field is a row that is left out when it has no value.
func (p *printer) field(name, value string) {
	if value != "" {
		p.row(name+":", value)
	}
}

func steersTerminal(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !steersTerminal(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return unicode.ReplacementChar
	}, text)
}

// clip keeps one long name from widening a whole column.
func clip(text string) string {
	const most = 40
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// when is in UTC, as operators' logs and the API are.
func when(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateTime) + "Z"
}

func number(n int) string { return humanize.Comma(int64(n)) }

func count(n int, thing string) string {
	return number(n) + " " + english.PluralWord(n, thing, "")
}
