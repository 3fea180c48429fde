package connlog

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
)

// version is in every file's name, where no damage can reach it and Open need not read a file to learn it.
const version = 1

const (
	hour = int64(time.Hour / time.Second)
	day  = 24 * hour
)

func hourOf(t time.Time) int64 { return t.Truncate(time.Hour).Unix() }

type kind string

const (
	entriesKind kind = "entries" // 2027-01-04.v1.entries
	totalsKind  kind = "totals"  // 2027-01-04.v1.totals
	journalKind kind = "journal" // 2027-01-04T18-<id>.v1.journal
)

// A file is what a file's name says.
type file struct {
	kind  kind
	start int64  // of its day, or of a journal's hour, in Unix seconds
	id    uint64 // of a journal
}

func (f file) day() int64 { return f.start - f.start%day }

func (f file) path(dir string) string {
	start := time.Unix(f.start, 0).UTC()
	name := start.Format(time.DateOnly)
	if f.kind == journalKind {
		name += fmt.Sprintf("T%02d-%016x", start.Hour(), f.id)
	}
	return filepath.Join(dir, fmt.Sprintf("%s.v%d.%s", name, version, f.kind))
}

// expired reports whether all of the file's day is too old to keep.
func (f file) expired(now time.Time) bool {
	keep := policy.KeepConnections
	if f.kind == totalsKind {
		keep = policy.KeepHourlyTotals
	}
	return f.day()+day <= now.Add(-keep).Unix()
}

var (
	anyVersion  = regexp.MustCompile(`\.v(\d+)\.[a-z]+$`)
	thisVersion = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:T(\d\d)-([0-9a-f]{16}))?\.v\d+\.(entries|totals|journal)$`)
)

// listFiles gives the log's files, oldest day first, and leaves other files alone.
func listFiles(dir string) ([]file, error) {
	names, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []file
	for _, name := range names {
		path := filepath.Join(dir, name.Name())
		if m := anyVersion.FindStringSubmatch(name.Name()); m != nil {
			if v, _ := strconv.Atoi(m[1]); v > version {
				return nil, fmt.Errorf("%s has format %d and this Tuneping reads format %d; run a newer Tuneping", path, v, version)
			}
		}
		m := thisVersion.FindStringSubmatch(name.Name())
		if m == nil {
			continue
		}
		// A name that does not parse does not come out the same again either.
		date, _ := time.Parse(time.DateOnly, m[1])
		hours, _ := strconv.ParseInt(m[2], 10, 64)
		id, _ := strconv.ParseUint(m[3], 16, 64)
		if f := (file{kind(m[4]), date.Unix() + hours*hour, id}); f.path(dir) == path {
			files = append(files, f)
		}
	}
	return files, nil
}

// EachFile writes what is waiting, and calls visit with the path of each file while none changes.
func (l *Log) EachFile(visit func(path string) error) error {
	if _, err := l.flush(); err != nil {
		return err
	}
	l.disk.Lock()
	defer l.disk.Unlock()
	files, err := listFiles(l.dir)
	for i := 0; i < len(files) && err == nil; i++ {
		err = visit(files[i].path(l.dir))
	}
	return err
}
