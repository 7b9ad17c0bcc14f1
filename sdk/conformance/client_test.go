package conformance

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// A client is a running driver, and all that it has printed.
type client struct {
	name, sdk string
	patience  time.Duration
	input     *os.File
	gate      *gate
	lastID    int
	// inRoom follows the script. Of the events and the newest values, it has read those before these.
	inRoom               bool
	nextEvent, nextValue int

	// news has a signal when what follows has changed.
	news       chan struct{}
	mu         sync.Mutex
	transcript []string
	events     []printed
	// values are the events that tell of a newest value, and may skip some.
	values  []printed
	answers map[int]printed
	// fault is output that no script could expect.
	fault, exit error
	exited      bool
}

// A printed line knows its place in the transcript.
type printed struct {
	fields
	place int
}

func startClient(ctx context.Context, running *sync.WaitGroup, name string, s sdk, args []string) (*client, error) {
	in, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c := &client{name: name, sdk: s.name, input: input, news: make(chan struct{}, 1), answers: map[int]printed{}}
	output, out := io.Pipe()
	var complaints bytes.Buffer
	var exit error
	running.Go(func() {
		exit = s.run(ctx, args, in, out, &complaints)
		_, _, _ = out.Close(), input.Close(), in.Close()
	})
	running.Go(func() {
		for lines := bufio.NewReader(output); ; {
			line, err := lines.ReadBytes('\n')
			if err != nil {
				break
			}
			c.change(func() { c.take(line) })
		}
		c.change(func() {
			c.exited, c.exit = true, exit
			c.transcript = append(c.transcript, fmt.Sprintf("  exit: %v %s", exit, &complaints))
		})
	})
	return c, nil
}

func (c *client) change(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	select {
	case c.news <- struct{}{}:
	default:
	}
}

func (c *client) take(line []byte) {
	p := printed{place: len(c.transcript)}
	c.transcript = append(c.transcript, "< "+shorten(strings.TrimSpace(string(line))))
	if err := json.Unmarshal(line, &p.fields); err != nil || !utf8.Valid(line) {
		c.fault = fmt.Errorf("it printed a line that is no JSON object in UTF-8: %s", shorten(string(line)))
		return
	}
	if detail, _ := p.fields["detail"].(string); detail == "" && p.fields["error"] != nil {
		c.fault = errors.New("it printed an error with no detail")
	}
	id, isAnswer := p.fields["id"].(float64)
	for _, ignored := range []string{"id", "detail", "results"} {
		delete(p.fields, ignored)
	}
	switch event := p.fields["event"]; {
	case isAnswer && c.answers[int(id)].fields != nil:
		c.fault = fmt.Errorf("it answered request %v twice", id)
	case isAnswer:
		c.answers[int(id)] = p
	case event == "stream" || event == "rooms":
		c.values = append(c.values, p)
	default:
		c.events = append(c.events, p)
	}
}

// await waits until done, which it calls with the lock held.
func (c *client) await(what string, done func() bool) error {
	timeout := time.After(c.patience)
	for {
		c.mu.Lock()
		finished, fault, exited := done(), c.fault, c.exited
		c.mu.Unlock()
		switch {
		case fault != nil:
			return fmt.Errorf("%s: %w", c, fault)
		case finished:
			return nil
		case exited:
			return fmt.Errorf("%s exited before %s", c, what)
		}
		select {
		case <-c.news:
		case <-timeout:
			return fmt.Errorf("%s: %v passed without %s", c, c.patience, what)
		}
	}
}

// send returns the request's id. A driver that does not read it shows by its missing answer.
func (c *client) send(request fields) int {
	c.lastID++
	request["id"] = c.lastID
	line := toJSON(request)
	c.change(func() { c.transcript = append(c.transcript, "> "+shorten(line)) })
	_ = c.input.SetWriteDeadline(time.Now().Add(c.patience))
	_, _ = c.input.WriteString(line + "\n")
	return c.lastID
}

func (c *client) answer(id int) (answer printed, err error) {
	err = c.await(fmt.Sprint("the answer to request ", id), func() (ok bool) {
		answer, ok = c.answers[id]
		return ok
	})
	return answer, err
}

// ask is for a request that has to succeed.
func (c *client) ask(request fields) (fields, error) {
	answer, err := c.answer(c.send(request))
	if err == nil && answer.fields["ok"] != true {
		err = fmt.Errorf("%s refused %s: %s", c, toJSON(request), toJSON(answer.fields))
	}
	return answer.fields, err
}

// end closes the input, and waits for a clean exit.
func (c *client) end() error {
	c.inRoom = false
	_ = c.input.Close()
	if err := c.await("its exit", func() bool { return c.exited }); err != nil || c.exit == nil {
		return err
	}
	return fmt.Errorf("%s: %w", c, c.exit)
}

func (c *client) String() string { return c.name + " (" + c.sdk + ")" }

func (c *client) report() string {
	const mostLines = 40
	c.mu.Lock()
	defer c.mu.Unlock()
	return fmt.Sprintf("\n--- %s, its last lines\n%s", c, strings.Join(c.transcript[max(len(c.transcript)-mostLines, 0):], "\n"))
}
