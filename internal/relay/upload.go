package relay

import (
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
)

// A Join that holds a save is far longer than any other frame. What a node holds of such
// frames while they arrive, beyond the usual, has a bound of its own.

// longestFrame is the most that the session's next frame may have, given the usual most.
func (s *Session) longestFrame(usual int) int {
	node := s.loop.node
	busy := node.uploadBytes.Load() > int64(node.limits[limits.TotalBacklogBytes]/saveShare)
	if s.room != nil || s.helloBy != lane.Never || busy {
		return usual
	}
	return max(usual, protocol.LongestRequest(node.limits, protocol.TypeJoin))
}

func (s *Session) accountUpload(bytes int) {
	if bytes = max(bytes, 0); bytes != s.uploaded {
		s.loop.node.uploadBytes.Add(int64(bytes - s.uploaded))
		s.uploaded = bytes
	}
}

func (s *Session) errOversized(frame protocol.Frame) *fault.Error {
	l := s.limits()
	switch {
	case frame.Oversized > uint64(protocol.LongestRequest(l, frame.Type)):
		return protocol.RequestTooLong(l, frame.Type, frame.Oversized)
	case s.room != nil:
		return fault.New(fault.BadRequest, "this client is in room %q; leave it first", s.room.state.Name)
	}
	return l.Exceeded(limits.TotalBacklogBytes, fault.LimitReached, "the server is receiving too many large saves; try again soon")
}
