package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/adrg/xdg"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tuneping/tuneping/store/sheet"
)

const maxConfigBytes = 1 << 20

// configPath is empty where there is no file of settings.
func configPath(cmd *cobra.Command) string {
	if f := cmd.Flag("config"); f.Changed {
		return f.Value.String()
	}
	for _, dir := range []string{xdg.ConfigHome, "/etc"} {
		path := filepath.Join(dir, "tuneping", "config.toml")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// readConfig checks the whole file against the flags of serve, whichever command runs.
func readConfig(cmd *cobra.Command, path string) error {
	values, err := parseConfig(path)
	if err != nil {
		return err
	}
	defined := serveCommand().Flags()
	defined.String("data", "", "")
	var known []string
	defined.VisitAll(func(f *pflag.Flag) { known = append(known, f.Name) })
	// In other commands a flag such as --country means something else.
	server := slices.Contains([]string{"serve", "doctor", "probe"}, cmd.Name())

	for _, name := range slices.Sorted(maps.Keys(values)) {
		value, f := values[name], cmd.Flags().Lookup(name)
		switch {
		case !slices.Contains(known, name):
			return unknownSetting(name, known)
		case value.nested:
			return fmt.Errorf("%s takes a text, a number, true or false, or a list of those", name)
		case name == "data" && !filepath.IsAbs(value.text):
			return errors.New("data must be a full path, such as /var/lib/tuneping, so that every command finds the same one")
		}
		flags := defined
		if f != nil && !f.Changed && (server || name == "data") {
			flags = cmd.Flags()
		}
		if value.text != "" {
			if err := flags.Set(name, value.text); err != nil {
				return err
			}
		}
	}
	return nil
}

func parseConfig(path string) (values map[string]configValue, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(sheet.Text(f), maxConfigBytes+1))
	if err != nil {
		return nil, err
	} else if len(text) > maxConfigBytes {
		return nil, errors.New("it is over 1 MB, so it is no file of settings")
	}
	err = toml.Unmarshal([]byte(strings.Join(sheet.Lines(string(text)), "\n")), &values)
	if bad, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, fmt.Errorf(`line %d: %s; write a setting like budget = "100GB"`, bad.Position.Line, bad.Message)
	}
	return values, err
}

// configValue is a value as it would follow its flag.
type configValue struct {
	text   string
	nested bool
}

func (v *configValue) UnmarshalTOML(decoded any) error {
	list, ok := decoded.([]any)
	if !ok {
		list = []any{decoded}
	}
	var parts []string
	for _, item := range list {
		switch item.(type) {
		case string, int64, float64, bool:
			parts = append(parts, fmt.Sprint(item))
		default:
			v.nested = true
		}
	}
	v.text = strings.Join(parts, ",")
	return nil
}
