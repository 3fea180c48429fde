// Package assets embeds what the pages are made of. There is no build step: files are served as they are written.
package assets

import "embed"

//go:embed templates static translations
var files embed.FS

// Files holds three folders: templates (html/template), static (served under a hash of their content)
// and translations (go-i18n messages for /bot, one file a language).
func Files() embed.FS { return files }
