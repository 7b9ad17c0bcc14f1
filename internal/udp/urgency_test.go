package udp

import (
	"testing"
	"time"

	"github.com/tandem/tandem/internal/lane"
)

func TestALostUrgentValueIsSentAgainAfterAboutARoundTrip(t *testing.T) {
	lateness := func(urgency lane.Urgency) time.Duration {
		w, client, server := settled(t, "rtt=60ms,loss=5%")
		client.urgency = urgency
		for range 1000 {
			client.publish(50)
			w.run(400 * ms)
		}
		return quantile(server.delays, 0.98)
	}
	if ordinary, urgent := lateness(lane.Ordinary), lateness(lane.Urgent); ordinary < 200*ms || urgent > 110*ms {
		t.Errorf("a resent value takes %v, and an urgent one %v", ordinary, urgent)
	}
}

func TestExpendableDataArrivesAndCostsNoAck(t *testing.T) {
	w, client, server := settled(t, "rtt=60ms")
	server.urgency = lane.Expendable
	before := client.Stats().PacketsSent
	for range 20 {
		server.publish(50)
		w.run(200 * ms)
	}
	// The client still pings once a second.
	if sent := client.Stats().PacketsSent - before; len(client.delays) != 20 || sent > 4 || len(server.lost) != 0 {
		t.Errorf("%d values arrived for %d packets back, and %d were reported lost", len(client.delays), sent, len(server.lost))
	}
}
