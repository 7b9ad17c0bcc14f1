package natsstore

import (
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
)

// serverLog passes on the embedded server's warnings and errors.
type serverLog struct {
	log   *slog.Logger
	fatal atomic.Pointer[string]
	// failed is set when a stream stops taking writes. Work in the background, such as
	// compaction, can cause that, and only the log tells of it.
	failed *atomic.Bool
}

func (*serverLog) Noticef(string, ...any) {}
func (*serverLog) Debugf(string, ...any)  {}
func (*serverLog) Tracef(string, ...any)  {}

func (l *serverLog) Warnf(format string, args ...any) {
	l.log.Warn("the embedded NATS warns", "warning", fmt.Sprintf(format, args...))
}

func (l *serverLog) Errorf(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if strings.Contains(text, "ritical write error") || strings.Contains(text, "will be DISABLED") {
		l.failed.Store(true)
	}
	l.log.Error("the embedded NATS reports an error", "error", text)
}

func (l *serverLog) Fatalf(format string, args ...any) {
	l.fatal.Store(new(fmt.Sprintf(format, args...)))
}
