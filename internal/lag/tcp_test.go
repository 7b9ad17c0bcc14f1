package lag

import (
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/netsim"
)

func connect(t *testing.T, p *Proxy, s server) (client, accepted net.Conn) {
	client, accepted = dial(t, "tcp", p), must(s.tcp.Accept())
	t.Cleanup(func() { accepted.Close() })
	return client, accepted
}

// finish writes text and closes that way of the connection.
func finish(conn net.Conn, text string) {
	must(io.WriteString(conn, text))
	_ = conn.(*net.TCPConn).CloseWrite()
}

// expectStream reads until the connection ends, by a close or a reset.
func expectStream(t *testing.T, conn net.Conn, want string) {
	t.Helper()
	if got, err := io.ReadAll(conn); string(got) != want {
		t.Errorf("got %d bytes %.40q, %v; want %d bytes %.40q", len(got), got, err, len(want), want)
	}
}

func TestAnAnswerFollowsAHalfCloseAfterARoundTrip(t *testing.T) {
	s := startServer(t, "127.0.0.1:0")
	client, accepted := connect(t, startProxy(t, defaultLimits, s.address(), "rtt=40ms"), s)
	start := time.Now()
	finish(client, "GET /healthz")
	expectStream(t, accepted, "GET /healthz")
	must(io.WriteString(accepted, "ok"))
	accepted.Close()
	expectStream(t, client, "ok")
	expectAtLeast(t, start, 40*time.Millisecond)
}

func TestAStreamStaysWholeThroughEveryFault(t *testing.T) {
	data := make([]byte, 2*windowSegments*segmentBytes)
	must(rand.NewChaCha8([32]byte{}).Read(data))
	s := startServer(t, "127.0.0.1:0")
	p := startProxy(t, defaultLimits, s.address(), "rtt=6ms,jitter=3ms,loss=3%,dup=10%,rate=50mbit,queue=50kB")
	client, accepted := connect(t, p, s)

	var writers sync.WaitGroup
	defer writers.Wait()
	writers.Go(func() { finish(client, string(data)) })
	writers.Go(func() { finish(accepted, string(data)) })
	expectStream(t, accepted, string(data))
	expectStream(t, client, string(data))
}

func TestEachLossOfASegmentCostsARoundTrip(t *testing.T) {
	const link = "rtt=10ms,loss=90%"
	losses := time.Duration(0)
	for model := must(netsim.Parse(link)).Up(1); len(model.Send(0, 1)) == 0; {
		losses++
	}
	if losses == 0 {
		t.Fatal("this seed loses nothing; choose another")
	}
	s := startServer(t, "127.0.0.1:0")
	client, accepted := connect(t, startProxy(t, defaultLimits, s.address(), link), s)
	start := time.Now()
	must(client.Write([]byte{1}))
	must(accepted.Read(make([]byte, 1)))
	expectAtLeast(t, start, losses*10*time.Millisecond+5*time.Millisecond)
}

func TestADeadLinkCutsTheConnection(t *testing.T) {
	bounds := defaultLimits
	bounds.stall = 20 * time.Millisecond
	s := startServer(t, "127.0.0.1:0")
	client, accepted := connect(t, startProxy(t, bounds, s.address(), "loss=100%"), s)
	must(io.WriteString(client, "anyone?"))
	expectStream(t, accepted, "")
	expectStream(t, client, "")
}

func TestAResetFreesItsSlotForTheNextConnection(t *testing.T) {
	bounds := defaultLimits
	bounds.connections = 1
	s := startServer(t, "127.0.0.1:0")
	p := startProxy(t, bounds, s.address(), "")
	first, accepted := connect(t, p, s)
	finish(dial(t, "tcp", p), "second")

	_ = first.(*net.TCPConn).SetLinger(0)
	first.Close()
	expectStream(t, accepted, "")
	next := must(s.tcp.Accept())
	defer next.Close()
	expectStream(t, next, "second")
}
