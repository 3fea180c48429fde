package cli

import (
	"github.com/spf13/cobra"

	"github.com/tuneping/tuneping/httpapi/admin"
	"github.com/tuneping/tuneping/search/musicbrainz"
)

func musicbrainzImportCommand() *cobra.Command {
	return printsData(&cobra.Command{
		Use:     "import FILE",
		Short:   "Match known tracks against the canonical dump",
		Long:    "Match known tracks against MusicBrainz's canonical dump: the .tar.zst, or its CSV. - is standard input.",
		Example: "  tuneping musicbrainz import musicbrainz-canonical-dump-*.tar.zst",
		RunE: func(cmd *cobra.Command, args []string) error {
			done, err := upload(cmd, admin.ImportDump, args[0])
			if err != nil {
				return err
			}
			return show(cmd, done, func(p *printer, done musicbrainz.Report) {
				p.line("Read %s, and matched %s.", count(done.Rows, "row"), count(done.Matched, "more track"))
			})
		},
	})
}
