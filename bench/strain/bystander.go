package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/load"
)

// An experience is what well-behaved players saw. answer and join are the slowest.
type experience struct {
	delivered, age float64
	answer, join   time.Duration
}

// judge has the bounds within which a player notices nothing.
func (e experience) judge() error {
	if e.delivered < 0.99 || e.age > 100 || e.answer > 250*time.Millisecond || e.join > 2*time.Second {
		return errors.New("the well-behaved players noticed")
	}
	return nil
}

// watch has a room of 8 stream from a process of its own, while newcomers join over WebSocket and make requests.
func watch(s *subject) (seen experience, err error) {
	ctx, stop := context.WithCancel(s.life)
	var visiting sync.WaitGroup
	var visitErr error
	visiting.Go(func() {
		for visitErr == nil && sleep(ctx, 200*time.Millisecond) {
			visitErr = seen.visit(s)
		}
	})
	out, err := exec.CommandContext(ctx, s.process.Path, "bench", s.address, "--clients", "8", "--duration", abuseTime.String(), "--json").Output()
	stop()
	visiting.Wait()
	var report load.Report
	if err == nil {
		err = json.Unmarshal(out, &report)
	}
	seen.delivered, seen.age = float64(report.Delivered)/float64(max(report.Expected, 1)), report.Age.P99
	return seen, errors.Join(err, visitErr)
}

func (e *experience) visit(s *subject) error {
	start := time.Now()
	client := tandem.Connect(s.address, tandem.Options{App: "bystander", Transport: tandem.WebSocketOnly})
	defer client.Close()
	room, err := client.Create("", tandem.RoomOptions{}).Wait(s.life)
	e.join = max(e.join, time.Since(start))
	for i := 0; i < 10 && err == nil && sleep(s.life, 20*time.Millisecond); i++ {
		start = time.Now()
		err = coins.Set(room, i).Wait(s.life)
		e.answer = max(e.answer, time.Since(start))
	}
	if err != nil {
		return fmt.Errorf("a newcomer: %w", err)
	}
	return nil
}
