package natsstore

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// patience bounds one request, whatever its context allows. NATS remembers a write's
	// id for twice as long.
	patience = 30 * time.Second
	// resendAfter is the silence after which a request's leader may be dead.
	resendAfter = 750 * time.Millisecond
	// The pause after a refusal doubles from the first of these to the second.
	firstPause = 2 * time.Millisecond
	lastPause  = 200 * time.Millisecond
)

// replies hands each reply to the request that waits for it. Unlike nats.Conn.Request, it
// lets a request be sent again and still take a late reply, so a slow leader is not
// mistaken for a dead one.
type replies struct {
	inbox   string
	mu      sync.Mutex
	last    uint64
	waiting map[string]chan *nats.Msg
}

func (r *replies) listen(conn *nats.Conn) error {
	r.inbox, r.waiting = conn.NewInbox()+".", map[string]chan *nats.Msg{}
	_, err := conn.Subscribe(r.inbox+"*", func(reply *nats.Msg) {
		r.mu.Lock()
		defer r.mu.Unlock()
		select {
		case r.waiting[reply.Subject] <- reply:
		default:
		}
	})
	return err
}

func (r *replies) expect() (subject string, arrivals chan *nats.Msg) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last++
	subject, arrivals = r.inbox+strconv.FormatUint(r.last, 36), make(chan *nats.Msg, 2)
	r.waiting[subject] = arrivals
	return subject, arrivals
}

func (r *replies) forget(subject string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.waiting, subject)
}

// status is the code of a message that NATS itself sends, or empty.
func status(m *nats.Msg) string { return m.Header.Get("Status") }

const (
	statusEndOfBatch   = "204"
	statusNoResponders = "503"
)

// request sends m until read takes a reply or returns an error that will not pass.
// repeated reports that a copy other than the one answered may have arrived. If once is
// set, silence does not make it send again, and it waits only until once ends.
func (s *natsStore) request(ctx context.Context, m *nats.Msg, once context.Context, read func(reply []byte) error) (repeated bool, err error) {
	var arrivals chan *nats.Msg
	m.Reply, arrivals = s.replies.expect()
	defer s.replies.forget(m.Reply)

	var failed <-chan struct{}
	if once != nil {
		failed = once.Done()
	}
	began, pause, cause := time.Now(), firstPause, errNoLeader
	timer := time.NewTimer(patience)
	defer timer.Stop()
	for send := true; ctx.Err() == nil && time.Since(began) < patience; {
		if send {
			if err = s.conn.PublishMsg(m); err == nil && once == nil {
				timer.Reset(resendAfter)
			} else if err == nil {
				timer.Reset(patience)
			}
		}
		if err != nil {
			if !passes(err) {
				return repeated, err
			}
			timer.Reset(pause)
			cause, pause = err, min(2*pause, lastPause)
		}
		select {
		case reply := <-arrivals:
			if send = false; status(reply) == statusNoResponders {
				err = errNoLeader
			} else if err = read(reply.Data); err == nil {
				return repeated, nil
			}
		case <-timer.C:
			send, repeated = true, repeated || err == nil
		case <-failed:
			return false, fmt.Errorf("the embedded NATS could not write: %w", context.Cause(once))
		case <-ctx.Done():
		case <-s.life.Done():
			return repeated, errClosed
		}
	}
	return repeated, gaveUp(ctx, cause)
}

// manage tries a call of the JetStream API until it ends in a way that will not pass.
func (s *natsStore) manage(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	for limit := 2 * time.Second; ; {
		attempt, cancel := context.WithTimeout(ctx, limit)
		err := call(attempt)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			err, limit = errNoLeader, limit+time.Second
		}
		if err == nil || !passes(err) {
			return err
		}
		select {
		case <-time.After(lastPause):
		case <-ctx.Done():
			return gaveUp(ctx, err)
		}
	}
}

func gaveUp(ctx context.Context, cause error) error {
	ended := ctx.Err()
	if ended == nil {
		ended = context.DeadlineExceeded
	}
	if errors.Is(cause, nats.ErrReconnectBufExceeded) {
		return fmt.Errorf("there is no connection to NATS: %w", ended)
	}
	return fmt.Errorf("%v: %w", cause, ended) //nolint:errorlint // The cause is old news, and must not be matched.
}
