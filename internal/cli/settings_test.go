package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
)

// settled gives a command with its settings read, without running it.
func settled(t *testing.T, file string, args ...string) (*cobra.Command, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd, flags, err := newRoot().Find(append(args, "--config", path))
	if err == nil {
		err = cmd.ParseFlags(flags)
	}
	if err != nil {
		t.Fatal(err)
	}
	return cmd, readSettings(cmd)
}

func wantFlags(t *testing.T, cmd *cobra.Command, err error, want map[string]string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range want {
		if got := cmd.Flag(name).Value.String(); got != value {
			t.Errorf("%s --%s is %q, want %q", cmd.Name(), name, got, value)
		}
	}
}

func TestAFlagBeatsTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	t.Setenv("TUNEPING_BUDGET", "2GB")
	t.Setenv("TUNEPING_TAG", "soul\r")
	cmd, err := settled(t, "budget = '1GB'\ntag = ['jazz']\noperator = 'File'", "serve", "--budget", "3GB")
	wantFlags(t, cmd, err, map[string]string{"budget": "3GB", "tag": "[soul]", "operator": "File", "rate-limit": "600"})
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := "operator = \"Café Radio\" # who\ncountry = [\n  'DE',\n  'AT',\n]\nmax-stations = 40\nmetrics = true\n"
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{clean, windows, "\ufeff" + windows, wide, strings.ReplaceAll(clean, "\n", "\r")} {
		cmd, err := settled(t, file, "serve")
		wantFlags(t, cmd, err, map[string]string{"operator": "Café Radio", "country": "[DE,AT]", "max-stations": "40", "metrics": "true"})
	}
}

func TestOtherCommandsTakeFromTheFileOnlyWhatMeansTheSame(t *testing.T) {
	t.Setenv("TUNEPING_DATA", "")
	file := "data = '/srv/radio'\ncountry = 'DE'\ncontact = 'me@example.org'"
	cmd, err := settled(t, file, "station", "edit")
	wantFlags(t, cmd, err, map[string]string{"data": "/srv/radio", "country": ""})
	cmd, err = settled(t, file, "doctor")
	wantFlags(t, cmd, err, map[string]string{"data": "/srv/radio", "contact": "me@example.org"})
}

func TestAFaultInTheFileIsNamed(t *testing.T) {
	for file, want := range map[string]string{
		"contcat = 'me@example.org'":         `"contcat"; the nearest is contact`,
		"PUBLIC_URL = ''":                    `"PUBLIC_URL"; the nearest is public-url`,
		"[serve]\nbudget = 'off'":            `no setting "serve"`,
		"[budget]\nsize = 1":                 "budget takes a text",
		"\nbudget = off":                     "line 2",
		"tag = 'a'\n\ntag = 'b'":             "line 3",
		"operator = 'Caf\xe9'":               "UTF-8",
		"max-stations = 'many'":              "max-stations",
		"alert = ['http://a/', 'http://b/']": "alert takes one value",
		"data = []":                          "data takes one value",
		"allow-net = []":                     "allow-net is empty",
		"directory = ''":                     "leave it out for radio-browser.info",
		"data = '~/radio'":                   "full path",
		strings.Repeat("#", 1<<20) + "\n#":   "over 1 MB",
	} {
		if _, err := settled(t, file, "status"); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "config.toml") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAListInTheFileKeepsItsItems(t *testing.T) {
	t.Setenv("TUNEPING_ALLOW_NET", "")
	cmd, err := settled(t, `tag = ['12" singles', 'r&b, soul']`+"\ncountry = 'DE,AT'\nallow-net = ['127.0.0.1/32', '127.0.0.2/32']", "serve")
	wantFlags(t, cmd, err, map[string]string{"tag": `["12"" singles","r&b, soul"]`, "country": "[DE,AT]", "allow-net": "127.0.0.1/32,127.0.0.2/32"})
}

func TestWhoeverCannotReadTheServicesSettingsIsToldSo(t *testing.T) {
	forbidden := func(string) (fs.FileInfo, error) { return nil, fs.ErrPermission }
	for line, refused := range map[string]bool{"optout add": true, "status": true, "status --data mine": false, "demo": false, "version": false, "": false} {
		cmd, flags, err := newRoot().Find(strings.Fields(line))
		if err = errors.Join(err, cmd.ParseFlags(flags)); err != nil {
			t.Fatal(err)
		}
		if _, err := configPath(cmd, forbidden); (err != nil) != refused {
			t.Errorf("%q: got %v", line, err)
		}
	}
}
