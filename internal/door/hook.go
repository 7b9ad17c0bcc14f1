package door

import (
	"context"
	"runtime/debug"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

const (
	hookTimeout = 5 * time.Second
	// mostHooks bounds the goroutines that hooks which never return can hold.
	mostHooks      = 10_000
	longestRefusal = 400
)

// Check runs any other hook as the door's own are run.
func (d *Door) Check(ctx context.Context, name string, hook func(context.Context) error) error {
	if _, err := ask(ctx, d, name, func(ctx context.Context) (struct{}, error) { return struct{}{}, hook(ctx) }); err != nil {
		return err
	}
	return nil
}

// ask runs a hook so that its panic or hang fails only this request.
func ask[T any](ctx context.Context, d *Door, name string, hook func(context.Context) (T, error)) (T, *fault.Error) {
	type outcome struct {
		value T
		err   *fault.Error
	}
	failed := outcome{err: fault.New(fault.Unavailable, "the server's %s hook did not answer; try again soon", name)}
	if d.hooks.Add(1) > mostHooks {
		d.hooks.Add(-1)
		return failed.value, failed.err
	}
	ctx, cancel := context.WithTimeout(ctx, hookTimeout)
	defer cancel()
	done := make(chan outcome, 1)
	go func() {
		result := failed
		defer func() {
			if cause := recover(); cause != nil {
				d.config.Log.Error("a hook panicked", "hook", name, "panic", cause, "stack", string(debug.Stack()))
			}
			d.hooks.Add(-1)
			done <- result
		}()
		if value, err := hook(ctx); err == nil || ctx.Err() == nil {
			result = outcome{value, refusal(err)}
		}
	}()
	select {
	case result := <-done:
		return result.value, result.err
	case <-ctx.Done():
		d.config.Log.Warn("a hook took too long", "hook", name, "limit", hookTimeout)
		return failed.value, failed.err
	}
}

func refusal(err error) *fault.Error {
	if err == nil {
		return nil
	}
	refused := *fault.From(err, fault.Unauthorized)
	refused.Detail = strings.ToValidUTF8(refused.Detail[:min(len(refused.Detail), longestRefusal)], "")
	return &refused
}
