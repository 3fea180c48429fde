package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// usageError makes the exit status 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func needSubcommand(cmd *cobra.Command, args []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			names = append(names, sub.Name())
		}
	}
	switch {
	case len(args) == 0 && !cmd.HasParent():
		return cmd.Help()
	case len(args) == 0:
		return usagef("%s needs one of: %s", cmd.Name(), strings.Join(names, ", "))
	case len(cmd.SuggestionsFor(args[0])) > 0:
		return usagef("there is no command %q; did you mean %s?", args[0], strings.Join(cmd.SuggestionsFor(args[0]), " or "))
	}
	return usagef("there is no command %q; choose from: %s", args[0], strings.Join(names, ", "))
}

// argsOfUse checks the arguments against the command's usage line, such as "add TARGET..." or "list [NAME]".
func argsOfUse(cmd *cobra.Command, args []string) error {
	names := strings.Fields(cmd.Use)[1:]
	switch {
	case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
		return fmt.Errorf("%s is missing", strings.TrimSuffix(names[len(args)], "..."))
	case len(args) <= len(names) || strings.Contains(cmd.Use, "..."):
		return nil
	case len(names) == 0:
		return fmt.Errorf("%s takes no argument, but got %q", cmd.Name(), args[0])
	}
	return fmt.Errorf("%q is one argument too many; put quotes around a name with spaces", args[len(names)])
}
