// Package cli is the command line: one file a command. Commands that touch data call the admin's API, which
// the running server answers, or else this process.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"
)

//go:generate env TUNEPING_TEST_REWRITE=1 go test -count=1 -run TestTheManualIsCurrent

// Run runs one command and returns its exit status: 0, 1 for a failure or 2 for wrong usage.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.InitDefaultCompletionCmd()
	started := false
	prepare(root, &started)

	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	message := printable(strings.Join(strings.Split(strings.TrimSpace(err.Error()), "\n"), "; "))
	if _, wrong := errors.AsType[usageError](err); wrong || !started {
		fmt.Fprintf(stderr, "tuneping: %s (see `%s --help`)\n", message, cmd.CommandPath())
		return 2
	}
	fmt.Fprintln(stderr, "tuneping:", message)
	return 1
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "tuneping",
		Short: "A live index of what internet radio plays",
		Long: "A live index of what internet radio plays.\n\n" +
			"Every command works whether or not the server is running. Every flag is also TUNEPING_<FLAG>\n" +
			"in the environment, and those of serve can be kept in a file. A STATION is an id, a stream URL\n" +
			"or a name that fits one station; otherwise the error lists candidates.",
		Example:       "  tuneping demo\n  tuneping station add https://radio.example/live\n  tuneping serve --contact you@example.org",
		Version:       currentVersion(),
		SilenceErrors: true, SilenceUsage: true, SuggestionsMinimumDistance: 2,
	}
	root.SetVersionTemplate("tuneping {{.Version}}\n")
	root.PersistentFlags().String("data", filepath.Join(xdg.DataHome, "tuneping"), "the data `directory`")
	root.PersistentFlags().String("config", "", "the `file` of settings (default: tuneping/config.toml in the user's configuration directory, or in /etc)")
	root.AddCommand(
		serveCommand(), demoCommand(),
		group("station", "Add, inspect and correct stations",
			stationAddCommand(), stationImportCommand(), stationListCommand(), stationShowCommand(), stationEditCommand(),
			stationRemoveCommand(), stationFollowCommand(), stationUnfollowCommand(), stationRetryCommand()),
		group("optout", "Keep the exclusion list",
			optoutAddCommand(), optoutListCommand(), optoutRemoveCommand(), optoutImportCommand(), optoutRequestsCommand()),
		group("history", "See, export and import what stations played", historyShowCommand(), historyExportCommand(), historyImportCommand()),
		group("wishlist", "Keep your own wishlists",
			wishlistCreateCommand(), wishlistAddCommand(), wishlistImportCommand(), wishlistListCommand(), wishlistEditCommand(),
			wishlistTestCommand(), wishlistRemoveCommand()),
		group("musicbrainz", "Match tracks with MusicBrainz", musicbrainzImportCommand()),
		backupCommand(), restoreCommand(), checkCommand(),
		probeCommand(), logCommand(), searchCommand(), statusCommand(), doctorCommand(), reindexCommand(), versionCommand(),
	)
	return root
}

func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short}
	cmd.AddCommand(commands...)
	return cmd
}

// prepare gives every command its settings, and notes when one got past cobra's checks of its usage.
func prepare(cmd *cobra.Command, started *bool) {
	if cmd.RunE == nil {
		cmd.Args, cmd.RunE, cmd.SuggestionsMinimumDistance = cobra.ArbitraryArgs, needSubcommand, 2
	}
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := readSettings(cmd); err != nil {
			return err
		}
		*started = true
		return run(cmd, args)
	}
	for _, sub := range cmd.Commands() {
		prepare(sub, started)
	}
}
