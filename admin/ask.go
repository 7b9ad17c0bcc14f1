package admin

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/operate"
	"github.com/tandem/tandem/internal/relay"
)

// A question and an answer between nodes are each the byte askVersion, and JSON.
const (
	askVersion = 1
	askTimeout = 3 * time.Second
)

type question struct {
	Topic string
	Query query
}

type answer struct {
	Result json.RawMessage
	Err    *fault.Error
}

var errStopping = fault.New(fault.Unavailable, "the node is stopping")

func askName(node string) string { return "admin/" + node }

// answerHere does one node's part of a request.
func (s *service) answerHere(asked question) (any, error) {
	switch q := asked.Query; asked.Topic {
	case "status":
		return s.statusHere()
	case "drain":
		return s.drainHere(), nil
	case "rooms":
		return s.roomsHere(q)
	case "room":
		return s.roomHere(q)
	case "events":
		return s.eventsHere(q)
	case "close":
		return s.closeHere(q)
	case "players":
		return s.playersHere(q)
	case "kick":
		return s.kickHere(q)
	case "recordings":
		return s.recordingsHere(q)
	case "recording":
		return s.recordingHere(q)
	}
	return nil, fault.New(fault.Unavailable, "node %s cannot answer %q; upgrade it", s.ID(), asked.Topic)
}

func (s *service) answer(asked question) (a answer) {
	result, err := s.answerHere(asked)
	if err == nil {
		a.Result, err = json.Marshal(result)
	}
	if err != nil {
		a.Err = fault.From(err, fault.Unavailable)
	}
	return a
}

func (s *service) answerRemote(message []byte) []byte {
	var asked question
	if err := decode(message, &asked); err != nil {
		return encode(answer{Err: fault.From(err, fault.Unavailable)})
	}
	return encode(s.answer(asked))
}

func encode(value any) []byte {
	text, _ := json.Marshal(value) // it is texts, and JSON that Marshal has made
	return append([]byte{askVersion}, text...)
}

func decode(message []byte, into any) error {
	if len(message) == 0 || message[0] != askVersion {
		return errors.New("the nodes run versions that do not understand each other")
	}
	return json.Unmarshal(message[1:], into)
}

// ask needs no store for this node's own answer, so that works through an outage.
func ask[T any](ctx context.Context, s *service, node, topic string, q query) (result T, err error) {
	var a answer
	if node == s.ID() {
		a = s.answer(question{topic, q})
	} else {
		ctx, cancel := context.WithTimeout(ctx, askTimeout)
		defer cancel()
		message, err := s.Store.Ask(ctx, askName(node), encode(question{topic, q}))
		if err == nil {
			err = decode(message, &a)
		}
		if err != nil {
			return result, fault.New(fault.Unavailable, "node %s does not answer: %v", node, err)
		}
	}
	if a.Err != nil {
		return result, a.Err
	}
	err = json.Unmarshal(a.Result, &result)
	return result, err
}

type reply[T any] struct {
	operate.Member
	result T
	err    error
}

// askAll asks every node at once.
func askAll[T any](ctx context.Context, s *service, topic string, q query) []reply[T] {
	members := s.Members()
	replies := make([]reply[T], len(members))
	var asking sync.WaitGroup
	for i, member := range members {
		asking.Go(func() {
			result, err := ask[T](ctx, s, member.ID, topic, q)
			replies[i] = reply[T]{member, result, err}
		})
	}
	asking.Wait()
	return replies
}

// mergePages is the first rows of all nodes together.
func mergePages[T any](ctx context.Context, s *service, topic string, q query, order func(a, b T) int) page[T] {
	var all page[T]
	for _, r := range askAll[page[T]](ctx, s, topic, q) {
		if all.Rows, all.Total = append(all.Rows, r.result.Rows...), all.Total+r.result.Total; r.err != nil {
			all.Silent = append(all.Silent, r.ID)
		}
	}
	all.Rows = firstRows(q, all.Rows, order).Rows
	return all
}

// gather joins what f gives on each of this node's loops.
func gather[T any](s *service, f func(*relay.Loop) []T) ([]T, error) {
	var mu sync.Mutex
	var parts [][]T
	if !s.OnLoops(func(l *relay.Loop) {
		part := f(l)
		mu.Lock()
		defer mu.Unlock()
		parts = append(parts, part)
	}) {
		return nil, errStopping
	}
	return slices.Concat(parts...), nil
}
