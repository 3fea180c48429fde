package admin

import (
	"errors"
	"fmt"
	"time"

	"github.com/tuneping/tuneping/optout"
	"github.com/tuneping/tuneping/store/connlog"
)

// MaxLogRows is the most rows in one answer from the connection log.
const MaxLogRows = 200_000

// LogQuery selects the connections to a host with its subdomains, or to an address.
type LogQuery struct {
	Target string    `json:"target"`
	Since  time.Time `json:"since,omitzero"`
}

// Log is a part of the connection log, oldest first.
type Log[Row any] struct {
	Rows []Row `json:"rows"`
	// Incomplete says why rows are missing, if any are.
	Incomplete string `json:"incomplete,omitempty"`
}

// Asked is what a connection asked for, and of whom.
type Asked struct {
	Address  string `json:"address"`
	Port     uint16 `json:"port"`
	Host     string `json:"host"`
	Endpoint string `json:"endpoint"`
}

// Connection is one connection. Its status is 0 when there was no answer.
type Connection struct {
	Time time.Time `json:"time"`
	Asked
	Status int `json:"status"`
	Bytes  int `json:"bytes"`
}

// Hour sums the connections to one endpoint in one hour.
type Hour struct {
	Hour time.Time `json:"hour"`
	Asked
	Connections int   `json:"connections"`
	Failures    int   `json:"failures"`
	Bytes       int64 `json:"bytes"`
}

func (c Config) connections(q LogQuery) (Log[Connection], error) {
	return readLog(q, c.Connections.Entries, func(e connlog.Entry) (Connection, time.Time) {
		return Connection{e.At.UTC(), Asked{e.Addr.Addr().String(), e.Addr.Port(), e.Host, e.Endpoint}, e.Status, e.Bytes}, e.At
	})
}

func (c Config) hours(q LogQuery) (Log[Hour], error) {
	return readLog(q, c.Connections.Totals, func(t connlog.Total) (Hour, time.Time) {
		asked := Asked{t.Addr.Addr().String(), t.Addr.Port(), t.Host, t.Endpoint}
		return Hour{t.Hour.UTC(), asked, t.Connections, t.Failures, t.Bytes}, t.Hour
	})
}

func readLog[Stored, Row any](
	q LogQuery, read func(connlog.Query, func(Stored) bool) error, convert func(Stored) (Row, time.Time),
) (Log[Row], error) {
	log := Log[Row]{Rows: []Row{}}
	t, err := optout.ParseTarget(q.Target)
	if err != nil || t.Host == "" {
		return log, badInput("%q is not a host or an address; write it like radio.example or 192.0.2.1", q.Target)
	}
	err = read(connlog.Query{Host: t.Host, Since: q.Since}, func(stored Stored) bool {
		row, at := convert(stored)
		if len(log.Rows) == MaxLogRows {
			log.Incomplete = fmt.Sprintf("these are the oldest %d rows; go on with --since %s", MaxLogRows, at.UTC().Format(time.RFC3339))
			return false
		}
		log.Rows = append(log.Rows, row)
		return true
	})
	if errors.Is(err, connlog.ErrDamaged) {
		log.Incomplete, err = "rows may be missing: "+err.Error(), nil
	}
	return log, err
}
