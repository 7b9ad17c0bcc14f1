package natsstore

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
)

// serverLog passes on the warnings and errors of one run of the embedded server.
type serverLog struct {
	log *slog.Logger
	// fail is called when a stream stops taking writes. NATS does not answer the write that
	// failed, so only the log tells of it.
	fail context.CancelCauseFunc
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
		l.fail(errors.New(text))
	}
	l.log.Error("the embedded NATS reports an error", "error", text)
}

func (l *serverLog) Fatalf(format string, args ...any) {
	l.fail(fmt.Errorf(format, args...))
}
