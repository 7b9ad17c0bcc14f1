package recording

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// A disk takes whole writes while it has space, once it is not stuck.
type disk struct {
	file  bytes.Buffer
	space int
	stuck chan struct{}
}

func (d *disk) Write(p []byte) (int, error) {
	if d.stuck != nil {
		<-d.stuck
	}
	if d.space > 0 && d.file.Len()+len(p) > d.space {
		return 0, errors.New("the disk is full")
	}
	return d.file.Write(p)
}

func inBackground(t *testing.T, d *disk) (*match, <-chan error) {
	done := make(chan error, 1)
	return newMatch(t, Background(d, About{}, func(err error) { done <- err }), 2), done
}

func TestAQuietRoomsLastEventsReachTheDisk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := new(disk)
		m, done := inBackground(t, d)
		m.set("level", []byte{3})
		<-time.After(quietFlush + time.Millisecond) // of the bubble's clock
		synctest.Wait()
		if stateAt(t, mustOpen(t, d.file.Bytes()), 0) != encoded(m.state) {
			t.Error("the file lacks the last change")
		}
		if m.observer.End(time.Minute); <-done != nil {
			t.Error("the recording failed")
		}
		if f := mustOpen(t, d.file.Bytes()); f.Cut != nil || f.End != time.Minute {
			t.Errorf("it ends at %v with %v", f.End, f.Cut)
		}
	})
}

func TestAStuckDiskEndsTheRecordingAndNeverHoldsUpTheRoom(t *testing.T) {
	d := &disk{stuck: make(chan struct{})}
	m, done := inBackground(t, d)
	m.play(2 * mostQueuedBlocks * blockAge)
	close(d.stuck)
	err := <-done
	m.play(time.Minute)
	m.observer.End(m.now)
	f := mustOpen(t, d.file.Bytes())
	if !errors.Is(err, errBehind) || !errors.Is(f.Cut, ErrCut) || !strings.Contains(f.Cut.Error(), "keep up") || f.End < time.Minute {
		t.Errorf("the writer says %v, and the file ends at %v with %v", err, f.End, f.Cut)
	}
	stateAt(t, f, f.End)
}

func TestAFullDiskEndsTheRecordingWithTheReason(t *testing.T) {
	d := &disk{space: 10_000}
	m, done := inBackground(t, d)
	m.play(time.Minute)
	err := <-done
	if f := mustOpen(t, d.file.Bytes()); err == nil || !errors.Is(f.Cut, ErrCut) || !strings.Contains(f.Cut.Error(), "the disk is full") {
		t.Errorf("the writer says %v, and the file %v", err, f.Cut)
	}
}
