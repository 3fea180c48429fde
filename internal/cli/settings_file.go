package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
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
func configPath(cmd *cobra.Command, stat func(string) (fs.FileInfo, error)) (path string, err error) {
	if f := cmd.Flag("config"); f.Changed {
		return f.Value.String(), nil
	}
	for _, dir := range []string{xdg.ConfigHome, "/etc"} {
		path = filepath.Join(dir, "tuneping", "config.toml")
		if _, err = stat(path); err == nil {
			return path, nil
		}
	}
	// An opt-out that was meant for the service must not land in another data directory.
	needsData := cmd.HasParent() && !slices.Contains([]string{"demo", "version", "completion"}, strings.Fields(cmd.CommandPath())[1])
	if errors.Is(err, fs.ErrPermission) && needsData && !cmd.Flag("data").Changed {
		return "", fmt.Errorf("this user cannot read %s; use sudo to reach the service's data, or give --data for your own", path)
	}
	return "", nil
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
		case len(value.items) != 1 && !isList(defined.Lookup(name)):
			return fmt.Errorf("%s takes one value, not a list", name)
		case name == "data" && !filepath.IsAbs(value.items[0]):
			return errors.New("data must be a full path, such as /var/lib/tuneping, so that every command finds the same one")
		}
		flags := defined
		if f != nil && !f.Changed && (server || name == "data") {
			flags = cmd.Flags()
		}
		if err := value.set(flags, name); err != nil {
			return err
		}
	}
	return nil
}

// isList is also true of two flags that split their own text.
func isList(f *pflag.Flag) bool {
	_, slice := f.Value.(pflag.SliceValue)
	return slice || f.Name == "allow-net" || f.Name == "directory"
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

// configValue is a value, or the values of a list, as they would follow their flag.
type configValue struct {
	items        []string
	list, nested bool
}

func (v *configValue) UnmarshalTOML(decoded any) error {
	var list []any
	if list, v.list = decoded.([]any); !v.list {
		list = []any{decoded}
	}
	for _, item := range list {
		switch item.(type) {
		case string, int64, float64, bool:
			v.items = append(v.items, fmt.Sprint(item))
		default:
			v.nested = true
		}
	}
	return nil
}

func (v *configValue) set(flags *pflag.FlagSet, name string) error {
	if slice, ok := flags.Lookup(name).Value.(pflag.SliceValue); ok && v.list {
		return slice.Replace(v.items)
	}
	text := strings.Join(v.items, ",")
	// Taking these as unset would dial out for somebody who meant to stop that.
	if text == "" && slices.Contains([]string{"allow-net", "directory", "musicbrainz"}, name) {
		return fmt.Errorf("%s is empty; give it a value, or leave it out for %s", name, flags.Lookup(name).DefValue)
	} else if text == "" {
		return nil
	}
	return flags.Set(name, text)
}
