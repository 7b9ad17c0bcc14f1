package pipe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

const (
	readSize = 64 << 10
	// lastCall is how long input is still answered once the connection has ended.
	lastCall = time.Second
	// frame is how often the client is polled while poses are tracked.
	frame = time.Second / 60
)

// Run serves in and out until the Pipe is done, its connection ends or ctx does,
// and then closes the client. The end of ctx is no failure. A Read or Write that is
// blocked at that time is left behind.
func (p *Pipe) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	defer p.client.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reads, writes, written := make(chan read), make(chan []byte), make(chan error, 1)
	defer close(writes)
	go readAll(ctx, in, reads)
	go writeAll(out, writes, written)

	var readErr, writeErr error
	stopped := false
	// Not polling meanwhile is what slows the server down for a slow reader.
	p.write = func(output []byte) bool {
		if !stopped && len(output) > 0 {
			writes <- output
			select {
			case err := <-written:
				if stopped = err != nil; stopped {
					writeErr = fmt.Errorf("cannot write the output: %w", err)
				}
			case <-ctx.Done():
				stopped = true
			}
		}
		return !stopped
	}
	frames := time.NewTicker(frame)
	defer frames.Stop()
	var giveUp <-chan time.Time
	for {
		output, again := p.Step()
		p.client.Flush()
		if !p.write(output) {
			return writeErr
		}
		if p.Done() {
			return errors.Join(p.client.Err(), readErr)
		}
		if again {
			continue
		}
		if giveUp == nil && p.client.Err() != nil {
			giveUp = time.After(lastCall)
		}
		input := reads
		if !p.Hungry() {
			input = nil
		}
		nextFrame := frames.C
		if len(p.trackers) == 0 {
			nextFrame = nil
		}
		select {
		case <-nextFrame:
		case r := <-input:
			if p.Feed(r.data); r.err != nil {
				p.EndInput()
			}
			if r.err != nil && !errors.Is(r.err, io.EOF) {
				readErr = fmt.Errorf("cannot read the input: %w", r.err)
			}
		case <-p.client.Ready():
		case <-giveUp:
			return p.client.Err()
		case <-ctx.Done():
			return nil
		}
	}
}

type read struct {
	data []byte
	err  error
}

func readAll(ctx context.Context, in io.Reader, reads chan<- read) {
	// By the time that one buffer is taken, the other has been finished with.
	buffer, other := make([]byte, readSize), make([]byte, readSize)
	for {
		n, err := in.Read(buffer)
		select {
		case reads <- read{buffer[:n], err}:
		case <-ctx.Done():
			return
		}
		if err != nil {
			return
		}
		buffer, other = other, buffer
	}
}

func writeAll(out io.Writer, writes <-chan []byte, written chan<- error) {
	for output := range writes {
		_, err := out.Write(output)
		written <- err
	}
}
