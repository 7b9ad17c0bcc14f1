package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/server"
)

const (
	// patience only ever passes in a run that fails.
	patience = 20 * time.Second
	app      = "conformance"
	hostKey  = "the-host-key-of-the-conformance-suite"
)

// A stage is the servers and the clients of one run of a scenario.
type stage struct {
	cast     cast
	patience time.Duration
	ctx      context.Context
	cancel   func()
	running  sync.WaitGroup

	options   server.Options
	nodeCount int
	nodes     []*server.Server
	clients   []*client
}

func newStage(c cast) *stage {
	s := &stage{cast: c, patience: patience, nodeCount: 1}
	s.options = server.Options{Listen: "127.0.0.1:0", Loops: 1, Limits: map[string]int{}, HostKeys: map[string]string{app: hostKey}}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s
}

// finish ends all that runs, and adds the transcripts to a failure.
func (s *stage) finish(failure error) error {
	var transcripts strings.Builder
	for _, c := range s.clients {
		transcripts.WriteString(c.report())
		if c.gate != nil {
			defer c.gate.close()
		}
	}
	s.cancel()
	s.running.Wait()
	for _, node := range s.nodes {
		node.Close()
	}
	if failure == nil {
		return nil
	}
	return fmt.Errorf("%w\n%s", failure, &transcripts)
}

func (s *stage) startNodes() error {
	s.options.Store = &store.Memory{ManyNodes: s.nodeCount > 1}
	for range s.nodeCount {
		node, err := server.Start(s.options)
		if err != nil {
			return err
		}
		s.nodes = append(s.nodes, node)
	}
	return nil
}

func (s *stage) node(number string) (*server.Server, error) {
	if s.nodes == nil {
		if err := s.startNodes(); err != nil {
			return nil, err
		}
	}
	if n, _ := strconv.Atoi(number); n >= 1 && n <= len(s.nodes) {
		return s.nodes[n-1], nil
	}
	return nil, fmt.Errorf("there is no node %q", number)
}

// start takes the words node=N and gated, and then the driver's flags.
func (s *stage) start(name string, words []string) error {
	number, gated := "1", false
	for ; len(words) > 0 && !strings.HasPrefix(words[0], "--"); words = words[1:] {
		if n, ok := strings.CutPrefix(words[0], "node="); ok {
			number = n
		} else if gated = words[0] == "gated"; !gated {
			return fmt.Errorf("a client cannot be %q", words[0])
		}
	}
	node, err := s.node(number)
	if err != nil {
		return err
	}
	var g *gate
	address := node.Addr()
	if gated {
		if g, err = openGate(address); err != nil {
			return err
		}
		address = g.address()
	}
	args := slices.Concat([]string{address, "--app", app, "--name", name}, words)
	c, err := startClient(s.ctx, &s.running, name, s.cast[len(s.clients)%len(s.cast)], args)
	if err == nil {
		c.gate, c.patience, s.clients = g, s.patience, append(s.clients, c)
	}
	return err
}

// named takes names with commas between them, or * for all who are in a room.
func (s *stage) named(names string) (clients []*client, err error) {
	wanted := strings.Split(names, ",")
	for _, c := range s.clients {
		if slices.Contains(wanted, c.name) || names == "*" && c.inRoom {
			clients = append(clients, c)
		}
	}
	if len(clients) < len(wanted) {
		return nil, fmt.Errorf("%s names somebody who is not there", names)
	}
	return clients, nil
}

// direct does what the script asks of the servers or the network.
func (s *stage) direct(verb, argument string) (err error) {
	switch verb {
	case "nodes":
		s.nodeCount, err = strconv.Atoi(argument)
	case "limit":
		name, number, _ := strings.Cut(argument, "=")
		s.options.Limits[name], err = strconv.Atoi(number)
	case "region":
		s.options.Region = argument
	case "login":
		s.options.Apps = map[string]server.App{app: {LoginSecrets: []string{argument}}}
	case "drain", "crash":
		return s.stop(argument, verb == "drain")
	default:
		return s.changeGate(verb, argument)
	}
	return err
}

func (s *stage) stop(number string, drain bool) error {
	node, err := s.node(number)
	if err != nil {
		return err
	}
	defer node.Close()
	if !drain {
		return nil
	}
	ctx, cancel := context.WithTimeout(s.ctx, s.patience)
	defer cancel()
	return node.Drain(ctx)
}

func (s *stage) changeGate(verb, names string) error {
	clients, err := s.named(names)
	for _, c := range clients {
		if c.gate == nil || gateChanges[verb] == nil {
			return errors.New("there is no such direction, or the client is not gated")
		}
		c.gate.change(func() { gateChanges[verb](c.gate) })
	}
	return err
}
