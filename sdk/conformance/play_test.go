package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A play is a script being run. README.md has the kinds of line.
type play struct {
	*stage
	variables variables
	// open is the requests whose answers are due at the end of the paragraph.
	open []asked
	// cause is the client whose request was just answered, at that place in its transcript.
	cause      *client
	answeredAt int
}

type asked struct {
	client *client
	id     int
	op     any
	want   fields
}

var scriptLine = regexp.MustCompile(`^(\S*?)(<<|[<>&?~!:=^.])(?: +(.*))?$`)

func (s *stage) play(script string) error {
	p := s.newPlay()
	if err := p.lines(script); err != nil {
		return err
	}
	if err := p.nothingMore(); err != nil {
		return fmt.Errorf("after the last line: %w", err)
	}
	return nil
}

func (s *stage) newPlay() *play { return &play{stage: s, variables: variables{}} }

func (p *play) lines(script string) error {
	for i, line := range strings.Split(script+"\n", "\n") {
		if err := p.line(strings.TrimSpace(line)); err != nil {
			return fmt.Errorf("line %d: %s\n%w", i+1, line, err)
		}
	}
	return nil
}

func (p *play) line(line string) error {
	if count, rest, repeated := strings.Cut(line, "× "); repeated {
		if times, err := strconv.Atoi(count); err == nil {
			return p.lines(strings.Repeat(rest+"\n", times))
		}
	}
	parts := scriptLine.FindStringSubmatch(line)
	switch {
	case line == "":
		return p.settle()
	case line[0] == '#':
		return nil
	case parts == nil:
		return errors.New("it is no line of a script")
	}
	names, mark, text := parts[1], parts[2], parts[3]
	if mark != "<" {
		p.cause = nil
	}
	switch mark {
	case "!":
		verb, argument, _ := strings.Cut(text, " ")
		return p.direct(verb, argument)
	case ":":
		return p.start(names, strings.Fields(text))
	}
	clients, err := p.named(names)
	if mark == "=" && err == nil {
		return p.inStep(clients)
	}
	for _, c := range clients {
		if err := p.step(c, mark, text); err != nil {
			return err
		}
	}
	return err
}

func (p *play) step(c *client, mark, text string) error {
	switch mark {
	case ".":
		return c.end()
	case ">", "&", "?":
		return p.request(c, mark, text)
	}
	want, err := parseNamed("event", text)
	switch {
	case err != nil:
		return err
	case mark == "~":
		return p.expectValue(c, want)
	case mark == "^":
		return p.expectNoValue(c, want)
	}
	return p.expectEvent(c, want, mark == "<<")
}

func (p *play) request(c *client, mark, text string) error {
	text, answer, _ := strings.Cut(text, " → ")
	request, err := parseNamed("op", text)
	want, badAnswer := parseFields(answer)
	if err := cmp.Or(err, badAnswer); err != nil {
		return err
	}
	want["ok"] = want["error"] == nil
	ask := func() asked { return asked{c, c.send(p.variables.fill(request).(fields)), request["op"], want} }
	switch mark {
	case "&":
		p.open = append(p.open, ask())
		return nil
	case "?":
		return p.eventually(func() error { return p.check(ask()) })
	}
	p.cause = c
	if request["op"] == "unpause" || request["op"] == "drop" || request["unreliable"] == true {
		p.cause = nil
	}
	return p.check(ask())
}

func (p *play) check(a asked) error {
	answer, err := a.client.answer(a.id)
	if err != nil {
		return err
	}
	if !p.variables.match(a.want, answer.fields) {
		return p.mismatch(a.client, answer.fields, a.want)
	}
	if p.answeredAt = answer.place; a.want["peer"] != nil || a.op == "leave" {
		a.client.inRoom = a.op != "leave"
	}
	return nil
}

func (p *play) mismatch(c *client, got, want any) error {
	return fmt.Errorf("%s printed\n  %s\nin place of\n  %s", c, shorten(toJSON(got)), shorten(toJSON(p.variables.fill(want))))
}

func (p *play) settle() error {
	open := p.open
	p.open, p.cause = nil, nil
	for _, a := range open {
		if err := p.check(a); err != nil {
			return err
		}
	}
	return nil
}

// eventually is for what no event tells of, such as a pose coming to rest.
func (p *play) eventually(try func() error) error {
	frames, giveUp := time.Tick(time.Second/30), time.Now().Add(p.patience)
	for {
		if err := try(); err == nil || (<-frames).After(giveUp) {
			return err
		}
	}
}

func (p *play) expectEvent(c *client, want fields, skipping bool) error {
	var got printed
	var matched bool
	err := c.await(shorten(toJSON(p.variables.fill(want))), func() bool {
		for c.nextEvent < len(c.events) {
			got, c.nextEvent = c.events[c.nextEvent], c.nextEvent+1
			if matched = p.variables.match(want, got.fields); matched || !skipping {
				return true
			}
		}
		return false
	})
	switch {
	case err != nil:
		return err
	case !matched:
		return p.mismatch(c, got.fields, want)
	case c == p.cause && got.place > p.answeredAt:
		return fmt.Errorf("%s printed this event after the answer to the request that caused it", c)
	}
	c.inRoom = c.inRoom && want["event"] != "closed"
	return nil
}

func (p *play) expectValue(c *client, want fields) error {
	return c.await(shorten(toJSON(p.variables.fill(want))), func() bool {
		for c.nextValue < len(c.values) {
			if c.nextValue++; p.variables.match(want, c.values[c.nextValue-1].fields) {
				return true
			}
		}
		return false
	})
}

func (p *play) expectNoValue(c *client, unwanted fields) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.ContainsFunc(c.values[c.nextValue:], func(v printed) bool { return p.variables.match(unwanted, v.fields) }) {
		return fmt.Errorf("%s printed it", c)
	}
	return nil
}

func (p *play) inStep(clients []*client) error {
	return p.eventually(func() error {
		var first fields
		for i, c := range clients {
			state, err := c.ask(fields{"op": "state"})
			switch {
			case err != nil:
				return err
			case i == 0:
				first = state
			case !reflect.DeepEqual(state, first):
				return fmt.Errorf("%s has\n  %s\nand %s has\n  %s", clients[0], shorten(toJSON(first)), c, shorten(toJSON(state)))
			}
		}
		return nil
	})
}

// nothingMore looks for events that the script does not have, behind a round trip that they cannot overtake.
func (p *play) nothingMore() error {
	for _, c := range p.clients {
		if c.inRoom {
			if _, err := c.answer(c.send(fields{"op": "release", "key": "nobody's"})); err != nil {
				return err
			}
		}
		c.mu.Lock()
		surplus := c.events[c.nextEvent:]
		c.mu.Unlock()
		if len(surplus) > 0 {
			return p.mismatch(c, surplus[0].fields, "nothing")
		}
	}
	return nil
}
