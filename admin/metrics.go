package admin

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics are this node's alone: Prometheus scrapes each.
func (s *service) metrics() route {
	registry := prometheus.NewRegistry()
	registry.MustRegister(nodeCollector{s}, s.meter.seconds, s.meter.errors,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	handler := promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return func(w http.ResponseWriter, r *http.Request, _ query) error {
		handler.ServeHTTP(w, r)
		return nil
	}
}

// A nodeCollector reads the loops when it is scraped, so that nothing is counted for it before.
type nodeCollector struct{ *service }

// Describe describes nothing, since collecting would wait for loops that do not run yet.
func (nodeCollector) Describe(chan<- *prometheus.Desc) {}

func (c nodeCollector) Collect(metrics chan<- prometheus.Metric) {
	s, err := c.statusHere()
	if err != nil {
		return
	}
	add := func(kind prometheus.ValueType, name, help string, value uint64) {
		metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc("tandem_"+name, help, nil, nil), kind, float64(value))
	}
	const gauge, counter = prometheus.GaugeValue, prometheus.CounterValue
	var healthy uint64
	for _, m := range c.Members() {
		if m.ID == c.ID() && m.Healthy && !m.Draining {
			healthy = 1
		}
	}
	add(gauge, "healthy", "1 while the node takes players.", healthy)
	add(gauge, "sessions", "Connected clients, and those whose seat is held.", uint64(s.Sessions))
	add(gauge, "rooms", "Rooms on this node.", uint64(s.Rooms))
	add(gauge, "bans", "Stored bans.", uint64(c.Bans.Len()))
	add(counter, "sent_packets_total", "Packets sent to clients.", s.PacketsSent)
	add(counter, "received_packets_total", "Packets received from clients.", s.PacketsReceived)
	add(counter, "lost_packets_total", "Sent packets that did not arrive.", s.PacketsLost)
	add(counter, "sent_bytes_total", "Bytes sent to clients.", s.BytesSent)
	add(counter, "received_bytes_total", "Bytes received from clients.", s.BytesReceived)
	add(counter, "dropped_in_total", "Unreliable frames that were over their sender's rate.", s.DroppedIn)
	add(counter, "dropped_out_total", "Unreliable frames that a link had no room for.", s.DroppedOut)
}
