package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tandem/tandem"
)

const (
	abuseTime = 10 * time.Second
	// The server is set up for a machine with this much memory.
	abuseMemory = 1024 * mebibyte
	abuseLimits = "total_room_bytes=200000000,total_backlog_bytes=100000000"
)

// An abuse goes on until its context ends.
type abuse struct {
	name string
	run  func(context.Context, *offender)
	// wants is the limits that it must be told of.
	wants []string
}

var abuses = []abuse{
	{name: "nothing", run: func(ctx context.Context, _ *offender) { <-ctx.Done() }},
	{name: "garbage", run: sendGarbage},
	{name: "half-open handshakes", run: leaveHandshakesOpen},
	{name: "half-open TLS", run: leaveTLSOpen},
	{name: "half-open QUIC", run: leaveQUICOpen},
	{name: "silent TCP", run: func(ctx context.Context, o *offender) { holdConnections(ctx, o, "") }},
	{name: "idle WebSockets", run: func(ctx context.Context, o *offender) { holdConnections(ctx, o, upgradeRequest) }},
	{name: "a crowd at one address", run: crowdOneAddress, wants: []string{"address_sessions", "address_guesses_per_minute"}},
	{name: "ten times each rate", run: exceedRates},
	{name: "ten times each size", run: exceedSizes, wants: []string{
		"name_length", "property_bytes", "message_bytes", "stream_bytes", "unreliable_bytes", "update_changes", "ghost_bytes", "room_players", "peer_players", "listing_bytes", "peer_zones",
	}},
	{name: "ten times each count", run: exceedCounts, wants: []string{
		"room_objects", "room_claims", "room_bytes", "session_lists", "store_requests", "session_guesses_per_minute",
	}},
	{name: "saves without end", run: fillDisk, wants: []string{storeBudget}},
	{name: "full rooms", run: fillRooms, wants: []string{"total_room_bytes"}},
	{name: "deaf joiners of a full room", run: joinAndStopReading},
}

// An offender notes what it has done, and the limits that it was told of.
type offender struct {
	*subject
	mu    sync.Mutex
	tries int
	told  map[string]bool
}

func (o *offender) note(err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.tries++
	if refusal, ok := errors.AsType[*tandem.Error](err); ok && refusal.Limit != "" {
		o.told[refusal.Limit] = true
	}
}

func (o *offender) untold(wants []string) []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(wants), func(limit string) bool { return o.told[limit] })
}

func abuseAll(ctx context.Context, only []string) (failures error) {
	folder, err := os.MkdirTemp("", "tandem-strain-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	certificate := filepath.Join(folder, "certificate.pem")
	if err := writeCertificate(certificate); err != nil {
		return err
	}
	s, err := startSubject(ctx, abuseMemory, "--limits", abuseLimits, "--store-bytes", fmt.Sprint(abuseDisk),
		"--trusted-proxies", "127.0.0.1", "--tls-cert", certificate, "--tls-key", certificate)
	if err != nil {
		return err
	}
	defer s.stop()
	fmt.Printf("%-28s %8s %9s %9s %9s %9s %8s\n", "beside", "tries", "delivered", "age p99", "answer", "join", "RSS MiB")
	for _, a := range abuses {
		if !slices.ContainsFunc(only, func(text string) bool { return strings.Contains(a.name, text) }) {
			continue
		}
		err := a.try(s)
		if s.life.Err() != nil {
			return errors.Join(failures, fmt.Errorf("%s: %w", a.name, context.Cause(s.life)))
		} else if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", a.name, err))
		}
	}
	return failures
}

func (a abuse) try(s *subject) error {
	s.peak.Store(0)
	o := &offender{subject: s, told: map[string]bool{}}
	abusing, stop := context.WithCancel(s.life)
	var offending sync.WaitGroup
	offending.Go(func() { a.run(abusing, o) })
	seen, err := watch(s)
	// A slow machine takes longer to reach a limit.
	for wait := 0; wait < 60 && len(o.untold(a.wants)) > 0 && sleep(s.life, time.Second); {
		wait++
	}
	stop()
	offending.Wait()

	fmt.Printf("%-28s %8d %8.2f%% %6.0f ms %6d ms %6d ms %8d  %s\n", a.name, o.tries, 100*seen.delivered, seen.age, seen.answer.Milliseconds(), seen.join.Milliseconds(),
		s.peak.Load()/mebibyte, strings.Join(slices.Sorted(maps.Keys(o.told)), " "))
	err = cmp.Or(err, seen.judge())
	if o.tries == 0 && a.name != abuses[0].name {
		err = errors.Join(err, errors.New("the offender never reached the server"))
	}
	for _, limit := range o.untold(a.wants) {
		err = errors.Join(err, fmt.Errorf("the offender was never told of %s", limit))
	}
	return err
}
