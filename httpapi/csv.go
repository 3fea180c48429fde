package httpapi

import (
	"encoding/csv"
	"net/http"
	"time"

	"github.com/tuneping/tuneping/store"
)

// csvPatience is how long a client may take over one page. A long export gets it anew for each.
const csvPatience = time.Minute

// streamCSV writes page and those after it. A client that goes away is no error.
func streamCSV(w http.ResponseWriter, page store.Page, window store.Window, read pager) (err error) {
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	out, records := csv.NewWriter(w), [][]string{CSVHeader()}
	for err == nil {
		for _, row := range newRows(page.Plays) {
			records = append(records, row.Flat().CSV())
		}
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(csvPatience)) // not every writer has one
		if gone := out.WriteAll(records) != nil; gone || page.Next == "" {
			break
		}
		records, window.Cursor = records[:0], page.Next
		page, err = read(window)
	}
	return err
}
