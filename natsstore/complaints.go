package natsstore

import (
	"log/slog"
	"sync"
	"time"
)

// complaintPause is the least time between two warnings of one kind. A password that was
// changed is refused ten times a second, for as long as the client tries.
const complaintPause = 10 * time.Second

type complaints struct {
	mu   sync.Mutex
	last map[string]time.Time
}

func (c *complaints) warn(log *slog.Logger, kind string, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last == nil {
		c.last = map[string]time.Time{}
	}
	if time.Since(c.last[kind]) >= complaintPause {
		c.last[kind] = time.Now()
		log.Warn(kind, "error", err)
	}
}
