package udp

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"
)

func TestOrderedBytesSurviveEveryLink(t *testing.T) {
	for _, link := range []string{"perfect", "lan", "wifi", "mobile", "satellite", "awful", "rtt=100ms,jitter=40ms,loss=20%,dup=10%"} {
		t.Run(link, func(t *testing.T) {
			for seed := range uint64(3) {
				w := newWorld(t, link, seed)
				client, server := w.connect()
				client.stream(50)
				server.stream(300)
				data, chance := randomBytes(seed, 300_000), rand.New(rand.NewPCG(seed, 0))
				for rest := data; len(rest) > 0; {
					n := min(len(rest), 1<<chance.IntN(15))
					client.write(rest[:n])
					server.write(rest[:n])
					rest = rest[n:]
					w.run(time.Duration(chance.IntN(5)) * ms)
				}
				w.await("the acks", 30*time.Second, func() bool { return client.Unacked()+server.Unacked() == 0 })
				if !bytes.Equal(client.ordered, data) || !bytes.Equal(server.ordered, data) {
					t.Fatalf("seed %d: the bytes read are not those written", seed)
				}
			}
		})
	}
}
