package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const envPrefix = "TUNEPING_"

// readSettings fills the flags that were not given from the environment, and the rest from the file.
func readSettings(cmd *cobra.Command) error {
	if err := errors.Join(checkEnvironment(cmd.Root()), readEnvironment(cmd.Flags())); err != nil {
		return err
	}
	path, err := configPath(cmd, os.Stat)
	if err != nil {
		return err
	} else if path != "" {
		if err := readConfig(cmd, path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if dataDir(cmd) == "" {
		return errors.New("--data needs a directory")
	}
	return nil
}

func envName(flag string) string {
	return envPrefix + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

func readEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(f *pflag.Flag) {
		// A shell keeps the CR of a file of variables that was saved on Windows.
		value := strings.TrimSuffix(os.Getenv(envName(f.Name)), "\r")
		if value != "" && !f.Changed && f.Name != "help" && f.Name != "version" {
			if bad := flags.Set(f.Name, value); bad != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", envName(f.Name), bad))
			}
		}
	})
	return err
}

// checkEnvironment refuses a variable that no command reads.
func checkEnvironment(root *cobra.Command) (err error) {
	// The last two are read by cobra's completion.
	known := append(variables(root), envName("help"), envName("version"), envName("active-help"), envName("completion-descriptions"))
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if strings.HasPrefix(name, envPrefix) && !strings.HasPrefix(name, envPrefix+"TEST_") && value != "" && !slices.Contains(known, name) {
			err = errors.Join(err, unknownSetting(name, variables(root)))
		}
	}
	return err
}

func variables(cmd *cobra.Command) (names []string) {
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { names = append(names, envName(f.Name)) })
	for _, sub := range cmd.Commands() {
		names = append(names, variables(sub)...)
	}
	return names
}

func unknownSetting(name string, known []string) error {
	distance := func(to string) int { return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(to)) }
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	return fmt.Errorf("there is no setting %q; the nearest is %s", name, nearest)
}
