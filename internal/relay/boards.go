package relay

import (
	"time"

	"github.com/tandem/tandem/internal/protocol"
)

func (s *Session) handleBoardRequest(_ time.Duration, frame protocol.Frame) { s.refuseUnknown(frame) }
