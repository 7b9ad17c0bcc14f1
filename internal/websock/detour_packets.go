package websock

import (
	"bytes"
	"sync"

	"github.com/tandem/tandem/internal/lane"
)

// detourPackets is a detourSocket that has Packets too.
type detourPackets struct {
	*detourSocket
	packets Packets
	// arrived is nil until the reader first meets a detour.
	arrived chan []byte
	sending sync.Mutex
}

func (s *detourPackets) SendPacket(packet []byte) { s.carry(lane.Up, packet, s.send) }

func (s *detourPackets) send(packet []byte) {
	s.sending.Lock()
	defer s.sending.Unlock()
	if s.life.Err() == nil {
		s.packets.SendPacket(packet)
	}
}

func (s *detourPackets) carry(way lane.Way, packet []byte, deliver func([]byte)) {
	if detour := s.current(); detour != nil {
		detour.Carry(way, packet, deliver)
	} else {
		deliver(packet)
	}
}

func (s *detourPackets) ReadPacket() ([]byte, error) {
	if s.arrived == nil {
		if s.current() == nil {
			return s.packets.ReadPacket()
		}
		s.arrived = make(chan []byte, mostHeld)
		go s.readPacketsAhead()
	}
	select {
	case packet := <-s.arrived:
		return packet, nil
	case <-s.life.Done():
		return nil, errClosed
	}
}

func (s *detourPackets) readPacketsAhead() {
	for packet, err := s.packets.ReadPacket(); err == nil; packet, err = s.packets.ReadPacket() {
		s.carry(lane.Down, packet, func(late []byte) {
			select {
			case s.arrived <- bytes.Clone(late):
			default:
			}
		})
	}
}
