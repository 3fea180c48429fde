package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestTheManualIsCurrent(t *testing.T) {
	const path = "../../docs/commands.md"
	want := manual()
	if os.Getenv("TUNEPING_TEST_REWRITE") != "" {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("docs/commands.md is stale (%v); run: go generate ./internal/cli", err)
	}
}

func manual() string {
	root := newRoot()
	root.InitDefaultCompletionCmd()
	root.PersistentFlags().Lookup("data").DefValue = "~/.local/share/tuneping" // the real one differs by machine
	var page strings.Builder
	page.WriteString("<!-- Made from the help texts by `go generate ./internal/cli`. Edit those. -->\n\n# Commands\n\n" +
		"[Configure](configure.md) explains settings, exit statuses and JSON output, [History files](history.md) what `history` reads\n" +
		"and writes, and [Opt-outs](opt-outs.md) targets and their files.\n")
	describe(&page, root)
	page.WriteString("\n| Command | Job |\n|---|---|\n")
	for _, cmd := range root.Commands() {
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | %s |\n", cmd.Name(), cmd.Short)
	}
	for _, cmd := range root.Commands() {
		section(&page, cmd, "##")
	}
	return page.String()
}

func section(page *strings.Builder, cmd *cobra.Command, level string) {
	fmt.Fprintf(page, "\n%s %s\n", level, strings.TrimPrefix(cmd.CommandPath(), "tuneping "))
	if !cmd.Runnable() {
		fmt.Fprintf(page, "\n%s.\n", cmd.Short)
	} else {
		describe(page, cmd)
	}
	if cmd.Name() == "completion" { // cobra's pages for each shell are long
		page.WriteString("`tuneping completion SHELL --help` says how to install it.\n")
		return
	}
	for _, sub := range cmd.Commands() {
		section(page, sub, "###")
	}
}

func describe(page *strings.Builder, cmd *cobra.Command) {
	fmt.Fprintf(page, "\n```text\n%s\n\n%s\n", cmd.UseLine(), cmp.Or(cmd.Long, cmd.Short+"."))
	if flags := cmd.LocalFlags().FlagUsagesWrapped(120); flags != "" {
		fmt.Fprintf(page, "\n%s", flags)
	}
	if cmd.Example != "" {
		fmt.Fprintf(page, "\nExamples:\n%s\n", cmd.Example)
	}
	page.WriteString("```\n")
}
