package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"
)

const soakSamples = 30

// A sample is the server's vitals, and the heap and goroutines of all the clients.
type sample struct {
	vitals
	clientHeap, clientGoroutines float64
}

func takeSample(s *subject, label string) (sample, error) {
	v, err := s.vitals()
	for try := 0; err != nil && try < 5 && sleep(s.life, time.Second); try++ {
		fmt.Fprintln(os.Stderr, "sampling again:", err) // on a busy machine, a collection can outlast an HTTP request
		v, err = s.vitals()
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&memory)
	taken := sample{v, float64(memory.HeapAlloc) / mebibyte, float64(runtime.NumGoroutine())}
	fmt.Printf("%-8s %8.0f %6.0f %8.1f %8.1f %10.0f %6.0f %8.1f %12.1f %18.0f\n",
		label, v.sessions, v.rooms, v.heap, v.resident, v.goroutines, v.files, v.disk, taken.clientHeap, taken.clientGoroutines)
	return taken, cmp.Or(context.Cause(s.life), err)
}

func soak(ctx context.Context, clients int, duration time.Duration, profiles string) error {
	s, err := startSubject(ctx, 1024*mebibyte)
	if err != nil {
		return err
	}
	defer s.stop()
	s.profiles = profiles
	fmt.Println("         sessions  rooms heap MiB  RSS MiB goroutines  files disk MiB clients' MiB clients' goroutines")
	idle, err := takeSample(s, "idle")
	if err != nil {
		return err
	}

	playing, stop := context.WithCancel(s.life)
	defer stop()
	crowd := &crowd{address: s.address, size: clients, outcomes: map[string]int{}}
	var seats sync.WaitGroup
	for seat := range clients {
		seats.Go(func() { crowd.churn(playing, seat) })
	}
	var samples []sample
	for start := time.Now(); len(samples) < soakSamples; {
		at := duration * time.Duration(len(samples)+1) / soakSamples
		sleep(s.life, at-time.Since(start))
		next, err := takeSample(s, at.String())
		if err != nil {
			return err
		}
		samples = append(samples, next)
	}
	stop()
	seats.Wait()
	sleep(s.life, 45*time.Second) // the seats of those who vanished are held for 33 s
	after, err := takeSample(s, "after")
	if err != nil {
		return err
	}
	crowd.report()
	return errors.Join(judgeSoak(idle, samples, after), crowd.judge())
}

// judgeSoak leaves the first third for warming up, and compares the medians of the other two.
func judgeSoak(idle sample, samples []sample, after sample) (err error) {
	const mostGrowth = 1.1
	third := len(samples) / 3
	for _, figure := range []struct {
		name string
		of   func(sample) float64
	}{
		{"the server's heap", func(s sample) float64 { return s.heap }},
		{"the server's resident memory", func(s sample) float64 { return s.resident }},
		{"the server's goroutines", func(s sample) float64 { return s.goroutines }},
		{"the server's files", func(s sample) float64 { return s.files }},
		{"the clients' heap", func(s sample) float64 { return s.clientHeap }},
		{"the clients' goroutines", func(s sample) float64 { return s.clientGoroutines }},
	} {
		median := func(part []sample) float64 {
			return figure.of(slices.SortedFunc(slices.Values(part), func(a, b sample) int { return cmp.Compare(figure.of(a), figure.of(b)) })[len(part)/2])
		}
		if middle, last := median(samples[third:2*third]), median(samples[2*third:]); last > middle*mostGrowth {
			err = errors.Join(err, fmt.Errorf("%s grew from %.1f to %.1f", figure.name, middle, last))
		}
	}
	const slack = 10
	if after.sessions > 0 || after.rooms > 0 || after.goroutines > idle.goroutines+slack || after.files > idle.files+slack || after.clientGoroutines > idle.clientGoroutines+slack {
		err = errors.Join(err, errors.New("sessions, rooms, goroutines or files outlived the clients"))
	}
	return err
}
