package relay

import (
	"context"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/store"
)

// A task is something of a session's that blocks, such as a write to the store.
type task struct {
	// job runs off the loops, and so touches no session or room.
	job func(context.Context)
	// then runs in the session's next turn, on whichever link and loop it has by then.
	then func(*Session)
}

// A taskQueue runs a session's tasks one after another, also once the session has ended.
type taskQueue struct {
	mu                sync.Mutex
	session           *Session
	waiting, finished []task
}

// await queues a task.
func (s *Session) await(job func(context.Context), then func(*Session)) {
	if s.tasks == nil {
		s.tasks = &taskQueue{session: s}
	}
	q := s.tasks
	s.openTasks++
	q.mu.Lock()
	q.waiting = append(q.waiting, task{job, then})
	first := len(q.waiting) == 1
	q.mu.Unlock()
	if first {
		q.run(s.loop, job)
	}
}

func (q *taskQueue) run(l *Loop, job func(context.Context)) {
	l.shell.Go(job, func() {
		q.mu.Lock()
		q.finished, q.waiting = append(q.finished, q.waiting[0]), q.waiting[1:]
		s, rest := q.session, q.waiting
		q.mu.Unlock()
		l.shell.Hand(s.Owner(), s)
		if len(rest) > 0 {
			q.run(l, rest[0].job)
		}
	})
}

func (q *taskQueue) passTo(s *Session) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.session = s
}

func (s *Session) finishTasks() {
	q := s.tasks
	q.mu.Lock()
	finished := q.finished
	q.finished = nil
	q.mu.Unlock()
	if s.openTasks -= len(finished); s.openTasks == 0 {
		s.tasks = nil
	}
	for _, t := range finished {
		t.then(s)
	}
}

// reply answers a request that needs the store with what job gives, off the loops. If it
// returns an error, job will not run.
func (s *Session) reply(now time.Duration, id protocol.RequestID, job func(context.Context) (protocol.Result, *fault.Error)) *fault.Error {
	return s.replyThen(now, id, job, func(*Session) {})
}

// replyThen is reply with something to do on the loop when the job is over.
func (s *Session) replyThen(now time.Duration, id protocol.RequestID, job func(context.Context) (protocol.Result, *fault.Error), then func(*Session)) *fault.Error {
	l := s.limits()
	rate := limits.Rate{Count: l[limits.StoreRequestRate], Per: time.Minute, Burst: time.Minute}
	switch nodes := s.loop.node.cluster; {
	case nodes != nil && nodes.CutOff(now):
		return store.Fault("get at saves and scores", nodes.Trouble())
	case s.openTasks >= l[limits.StoreRequests]:
		return l.Exceeded(limits.StoreRequests, fault.LimitReached, "%d requests about saves and scores are open; wait for their answers", s.openTasks)
	case now < s.storeRequests.ReadyAt(rate):
		return l.Exceeded(limits.StoreRequestRate, fault.LimitReached, "there were too many requests about saves and scores; wait a moment")
	}
	s.storeRequests.Spend(now, rate, 1)
	var reply *protocol.Reply
	s.await(func(ctx context.Context) {
		result, err := job(ctx)
		reply = protocol.NewReply(id, result, err)
	}, func(s *Session) {
		then(s)
		s.send(reply)
	})
	return nil
}
