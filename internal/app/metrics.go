package app

import (
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

func (s *services) metricsHandler() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(metrics{s}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn), ErrorHandling: promhttp.ContinueOnError,
		MaxRequestsInFlight: 2, DisableCompression: true,
	})
}

// metrics reads, at each scrape, the counters that are kept anyway.
type metrics struct{ *services }

// Describe is empty, since describing by collecting would count every station at the start.
func (metrics) Describe(chan<- *prometheus.Desc) {}

func (m metrics) Collect(out chan<- prometheus.Metric) {
	put := func(kind prometheus.ValueType, name, help string, value int64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("tuneping_"+name, help, nil, labels), kind, float64(value))
	}
	gauge := func(name, help string, value int64) { put(prometheus.GaugeValue, name, help, value, nil) }
	counter := func(name, help string, value int64) { put(prometheus.CounterValue, name, help, value, nil) }

	var healthy int64
	if m.store.Failure() == nil && m.watchdog.stalled() == nil {
		healthy = 1
	}
	gauge("healthy", "1 while /healthz passes.", healthy)
	pace, totals := m.polling.pace(), m.store.Totals(time.Now())
	counter("jobs_started_total", "Reads of a stream, a status page or robots.txt that were begun.", pace.Started)
	counter("jobs_late_total", "Those that began late for lack of processor time or open files.", pace.Late)
	counter("readings_total", "Titles read, once for each station that they served.", pace.Readings)
	gauge("stations_on_air", "Stations with a fresh title.", int64(totals.OnAir))
	gauge("tracks", "Tracks that were played.", int64(totals.Tracks))
	gauge("plays", "Plays in history.", totals.Plays)
	gauge("exclusions", "Opt-outs in force.", int64(len(m.store.Exclusions())))
	gauge("damaged_history_files", "History files that cannot be read.", int64(len(m.store.Damaged())))

	states, _, noCensus := m.store.Census()
	for state, n := range states {
		put(prometheus.GaugeValue, "stations", "Stations by state.", int64(n), prometheus.Labels{"state": string(state)})
	}
	traffic, noTraffic := m.traffic()
	if noTraffic == nil {
		gauge("month_traffic_bytes", "Polling traffic in this month.", traffic.Bytes)
		gauge("month_projected_bytes", "Polling traffic expected by the month's end.", traffic.Projected)
		gauge("month_budget_bytes", "The budget, or 0 for none.", traffic.Budget)
	}
	disk, noDisk := m.store.Disk()
	if noDisk == nil {
		gauge("disk_used_bytes", "The size of the data directory.", disk.UsedBytes)
		gauge("disk_free_bytes", "The space left on its disk.", disk.FreeBytes)
	}
	if err := errors.Join(noCensus, noTraffic, noDisk); err != nil {
		m.log.Warn("some metrics are missing", "error", err)
	}
}
