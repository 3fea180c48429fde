package cli

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
)

func historyExportCommand() *cobra.Command {
	var span timeSpan
	var format, output string
	var stations []string
	cmd := printsData(&cobra.Command{
		Use:     "export [STATION...]",
		Short:   "Write plays as CSV or JSON Lines, oldest day first",
		Example: "  tuneping history export > history.csv\n  tuneping history export 'Radio Example' --from 7d --output week.jsonl",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := span.check(); err != nil {
				return err
			}
			q := admin.ExportQuery{Stations: append(args, stations...), From: span.from.Time, To: span.to.Time}
			name, zipped := strings.CutSuffix(strings.ToLower(output), ".gz")
			switch strings.ToLower(format) {
			case "":
				q.JSONLines, _ = cmd.Flags().GetBool("json")
				q.JSONLines = q.JSONLines || strings.Contains(filepath.Ext(name), "json")
			case "jsonl", "json", "ndjson":
				q.JSONLines = true
			case "csv":
			default:
				return usagef("--format is csv or jsonl")
			}
			return writeFile(cmd, output, func(out io.Writer) (err error) {
				if zipped {
					zipper := gzip.NewWriter(out)
					defer func() { err = errors.Join(err, zipper.Close()) }()
					out = zipper
				}
				return connected(cmd, func(client *http.Client) error { return admin.ExportHistory.Call(cmd.Context(), client, q, out) })
			})
		},
	})
	span.flags(cmd.Flags())
	cmd.Flags().StringArrayVar(&stations, "station", nil, "only this `station`; it can be repeated")
	cmd.Flags().StringVar(&format, "format", "", "`csv` or jsonl (default: csv, or jsonl with --json or an --output named so)")
	cmd.Flags().StringVarP(&output, "output", "o", "-", "the `file` to write, gzipped if it ends in .gz")
	return cmd
}

// writeFile replaces a file only with a whole one. "-" is standard output.
func writeFile(cmd *cobra.Command, name string, write func(io.Writer) error) error {
	if name == "-" {
		return write(cmd.OutOrStdout())
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file; give a file's name, or - for standard output", name)
	}
	f, err := os.CreateTemp(filepath.Dir(name), "."+filepath.Base(name)+"-")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, errors.Unwrap(err))
	}
	defer os.Remove(f.Name())
	if err := errors.Join(write(f), f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), name)
}
