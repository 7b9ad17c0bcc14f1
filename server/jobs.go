package server

import (
	"context"
	"time"
)

// jobTimeout outlasts the election of a new leader in the store.
const jobTimeout = 12 * time.Second

// Go implements relay.Shell. The relay bounds how many jobs there are.
func (r *runner) Go(job func(context.Context), then func()) {
	r.server.jobs.Go(func() {
		ctx, cancel := context.WithTimeout(r.server.life, jobTimeout)
		defer cancel()
		job(ctx)
		r.mailbox.postCall(then)
	})
}

// onLoops has each loop call f, and waits for them all. It reports false if the server
// stopped first.
func (s *Server) onLoops(f func(loop int)) bool {
	done := make(chan struct{}, len(s.runners))
	for i, r := range s.runners {
		r.mailbox.postCall(func() {
			f(i)
			done <- struct{}{}
		})
	}
	for range s.runners {
		select {
		case <-done:
		case <-s.life.Done():
			return false
		}
	}
	return true
}
