package lag

import (
	"net"
	"net/netip"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tandem/tandem/internal/netsim"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A server is the test's end of one port number, for both UDP and TCP.
type server struct {
	udp *net.UDPConn
	tcp *net.TCPListener
}

func startServer(t *testing.T, address string) server {
	t.Helper()
	local := netip.MustParseAddrPort(address)
	udp, tcp, err := bind(local)
	if err != nil && local.Addr().Is6() {
		t.Skipf("no IPv6 loopback: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	s := server{udp, tcp}
	t.Cleanup(s.stop)
	return s
}

func (s server) address() string { return s.udp.LocalAddr().String() }
func (s server) port() string    { return strconv.Itoa(s.udp.LocalAddr().(*net.UDPAddr).Port) }

func (s server) stop() {
	s.udp.Close()
	s.tcp.Close()
}

func startProxy(t *testing.T, bounds limits, to, link string) *Proxy {
	t.Helper()
	p := must(listenWithin(bounds, "127.0.0.1:0", to, must(netsim.Parse(link)), 1))
	t.Cleanup(func() {
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	})
	return p
}

func dial(t *testing.T, network string, p *Proxy) net.Conn {
	conn := must(net.Dial(network, p.Addr().String()))
	t.Cleanup(func() { conn.Close() })
	return conn
}

func expectAtLeast(t *testing.T, start time.Time, least time.Duration) {
	t.Helper()
	if took := time.Since(start); took < least {
		t.Errorf("it took %v, want at least %v", took, least)
	}
}

func TestTheServerMayBeNamedInManyWays(t *testing.T) {
	for _, c := range []struct{ serverOn, host, suffix string }{
		{"127.0.0.1:0", "localhost", ""},
		{"127.0.0.1:0", "127.0.0.1", "#a:KEY"},
		{"127.0.0.1:0", "", ""},
		{"127.0.0.1:0", "0.0.0.0", ""},
		{"[::1]:0", "[::1]", ""},
	} {
		t.Run(c.host+c.suffix, func(t *testing.T) {
			s := startServer(t, c.serverOn)
			p := startProxy(t, defaultLimits, c.host+":"+s.port()+c.suffix, "")
			exchange(t, dial(t, "udp", p), s, "hello")
			client, accepted := connect(t, p, s)
			finish(client, "hello")
			expectStream(t, accepted, "hello")
		})
	}
}

func TestClientsMayComeOverIPv6(t *testing.T) {
	s := startServer(t, "[::1]:0")
	p := must(Listen("[::1]:0", s.address(), netsim.Link{}, 1))
	defer p.Close()
	exchange(t, dial(t, "udp", p), s, "hello")
}

func TestListenNamesWhatIsWrong(t *testing.T) {
	s, tcpOnly := startServer(t, "127.0.0.1:0"), startServer(t, "127.0.0.1:0")
	tcpOnly.udp.Close()
	for _, c := range []struct{ listen, to, want string }{
		{s.address(), tcpOnly.address(), "the UDP port is in use"},
		{tcpOnly.address(), s.address(), "the TCP port is in use"},
		{s.address(), s.address(), "the same address"},
		{s.address(), "localhost:" + s.port() + "#KEY", "the same address"},
		{":" + s.port(), s.address(), "the same address"},
		{"7778", s.address(), `cannot listen on "7778": give HOST:PORT`},
		{"127.0.0.1:0", "localhost", `cannot relay to "localhost": give HOST:PORT`},
		{"127.0.0.1:0", "127.0.0.1:99999", "a port number up to 65535"},
		{"127.0.0.1:0", "127.0.0.1:0", "the port that the server listens on"},
	} {
		p, err := Listen(c.listen, c.to, netsim.Link{}, 1)
		if err == nil {
			p.Close()
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s to %s: got %v, want %s", c.listen, c.to, err, c.want)
		}
	}
}

func TestCloseDropsWhatIsInFlightAndFreesThePort(t *testing.T) {
	s := startServer(t, "127.0.0.1:0")
	p := startProxy(t, defaultLimits, s.address(), "rtt=1h")
	must(dial(t, "udp", p).Write([]byte("late")))
	client, accepted := connect(t, p, s)
	must(client.Write([]byte("late")))

	if err := p.Close(); err != nil {
		t.Fatal(err)
	}
	expectStream(t, accepted, "")
	startServer(t, p.Addr().String())
}
