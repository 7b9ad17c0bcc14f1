package server

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/websock"
	"github.com/tandem/tandem/internal/webtrans"
)

// A WebTransport is made by webtransport.New.
type WebTransport interface{ plug.WebTransport }

// plugIn starts the plugin, if there is one, and returns the handler of its offer.
func (s *Server) plugIn(plugin WebTransport, config websock.Config) (offers http.Handler, err error) {
	if plugin == nil {
		// An empty offer sends a page on to WebSocket at once, with no error in its console.
		return webtrans.OfferHandler(config, func() webtrans.Offer { return webtrans.Offer{} }), nil
	}
	if s.listener == nil {
		return nil, errors.New("WebTransport needs a port; set Listen too")
	}
	var writing sync.Mutex
	writer := s.listener.udp.NewWriter()
	s.quic, err = plugin.(webtrans.Plugin).Listen(webtrans.Host{
		Addr:   s.listener.tcp.Addr().(*net.TCPAddr).AddrPort(),
		Limits: config.Limits, Origins: config.Origins, Now: s.now, Acceptor: s.acceptor,
		Send: func(to netip.AddrPort, packet []byte) {
			writing.Lock()
			defer writing.Unlock()
			writer.Send(to, packet)
			writer.Flush()
		},
	})
	if err != nil {
		return nil, err
	}
	return webtrans.OfferHandler(config, s.quic.Offer), nil
}

// closeSockets waits for the last messages to leave. QUIC needs its acks for that, and
// the loop that read them has stopped.
func (s *Server) closeSockets() {
	if s.quic == nil {
		s.acceptor.Close()
		return
	}
	var closed atomic.Bool
	var reader sync.WaitGroup
	udp := s.listener.udp
	reader.Go(func() {
		for !closed.Load() {
			udp.Wait(time.Second)
			for i := range udp.Read() {
				if from, packet := udp.Packet(i); webtrans.IsQUIC(packet) {
					s.quic.Receive(from, packet)
				}
			}
		}
	})
	s.acceptor.Close()
	s.quic.Close()
	closed.Store(true)
	udp.Interrupt()
	reader.Wait()
}
