package relay

import (
	"time"

	"github.com/tandem/tandem/internal/protocol"
)

func (s *Session) handleSaveRequest(_ time.Duration, frame protocol.Frame) { s.refuseUnknown(frame) }
