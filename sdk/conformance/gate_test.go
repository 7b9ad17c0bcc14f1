package conformance

import (
	"errors"
	"net"
	"net/netip"
	"sync"
)

// A gate stands between one client and a node, on both UDP and TCP, so that a script can
// break the network. It drops the packets and holds the bytes that may not pass.
type gate struct {
	node string
	tcp  net.Listener
	udp  *net.UDPConn

	changed *sync.Cond
	// The TCP connections before the one numbered stale are held, whatever cut and deaf say.
	cut, deaf, closed  bool
	connections, stale int
	// broken counts the connections at the last break. A client may dial the next before the script's bypass.
	broken  int
	sockets []net.Conn
}

func openGate(node string) (g *gate, err error) {
	g = &gate{node: node, changed: sync.NewCond(new(sync.Mutex))}
	// A port that is free for TCP may be taken for UDP.
	for range 20 {
		if g.tcp, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			break
		}
		if g.udp, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.MustParseAddrPort(g.address()))); err == nil {
			go g.serveTCP()
			go g.serveUDP()
			return g, nil
		}
		_ = g.tcp.Close()
	}
	return nil, err
}

func (g *gate) address() string { return g.tcp.Addr().String() }

func (g *gate) change(change func()) {
	g.changed.L.Lock()
	defer g.changed.L.Unlock()
	change()
	g.changed.Broadcast()
}

var gateChanges = map[string]func(*gate){
	"cut":    func(g *gate) { g.cut, g.broken = true, g.connections },
	"deafen": func(g *gate) { g.deaf, g.broken = true, g.connections },
	"bypass": func(g *gate) { g.cut, g.deaf, g.stale = false, false, g.broken },
	"mend":   func(g *gate) { g.cut, g.deaf, g.stale = false, false, 0 },
}

func (g *gate) close() {
	_, _ = g.tcp.Close(), g.udp.Close()
	g.change(func() {
		g.closed = true
		for _, socket := range g.sockets {
			_ = socket.Close()
		}
	})
}

func (g *gate) passes(down bool) (passes bool) {
	g.change(func() { passes = !g.blocks(down) })
	return passes
}

func (g *gate) blocks(down bool) bool { return g.cut || down && g.deaf }

func (g *gate) dial(network string) (net.Conn, error) {
	socket, err := net.Dial(network, g.node)
	if err == nil {
		g.change(func() {
			if g.sockets = append(g.sockets, socket); g.closed {
				_ = socket.Close()
			}
		})
	}
	return socket, err
}

func (g *gate) serveTCP() {
	for {
		near, err := g.tcp.Accept()
		if err != nil {
			return
		}
		far, err := g.dial("tcp")
		if err != nil {
			_ = near.Close()
			continue
		}
		g.change(func() {
			go g.carry(far, near, g.connections, false)
			go g.carry(near, far, g.connections, true)
			g.connections++
		})
	}
}

// carry holds the end of a connection as it does its bytes.
func (g *gate) carry(to, from net.Conn, number int, down bool) {
	defer func() { _ = to.Close() }()
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		g.changed.L.Lock()
		for !g.closed && (g.blocks(down) || number < g.stale) {
			g.changed.Wait()
		}
		g.changed.L.Unlock()
		if _, failure := to.Write(buffer[:n]); err != nil || failure != nil {
			return
		}
	}
}

func (g *gate) serveUDP() {
	flows := map[netip.AddrPort]net.Conn{}
	for buffer := make([]byte, 2048); ; {
		n, from, err := g.udp.ReadFromUDPAddrPort(buffer)
		if err != nil {
			return
		}
		if flows[from] == nil {
			if flows[from], err = g.dial("udp"); err != nil {
				continue
			}
			go g.carryBack(flows[from], from)
		}
		if g.passes(false) {
			_, _ = flows[from].Write(buffer[:n])
		}
	}
}

func (g *gate) carryBack(far net.Conn, to netip.AddrPort) {
	for buffer := make([]byte, 2048); ; {
		n, err := far.Read(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil && g.passes(true) {
			_, _ = g.udp.WriteToUDPAddrPort(buffer[:n], to)
		}
	}
}
