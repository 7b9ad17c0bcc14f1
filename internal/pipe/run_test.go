package pipe

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/server"
)

// runJoined starts a Pipe that joins a room and whose input stays open.
func runJoined(ctx context.Context, t *testing.T, srv *server.Server) (output *io.PipeReader, ended <-chan error) {
	idle, _ := io.Pipe()
	output, out := io.Pipe()
	t.Cleanup(func() {
		idle.Close()
		output.Close()
	})
	result := make(chan error, 1)
	p := New(tandem.Connect("", tandem.Options{Network: srv.Network()}))
	go func() { result <- p.Run(ctx, io.MultiReader(strings.NewReader(joinLine), idle), out) }()
	return output, result
}

func startServer(t *testing.T) *server.Server {
	srv, err := server.Start(server.Options{Loops: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(srv.Close)
	return srv
}

func readUntil(t *testing.T, lines *bufio.Scanner, want string) {
	t.Helper()
	for lines.Scan() {
		if strings.Contains(lines.Text(), want) {
			return
		}
	}
	t.Fatalf("the output ended without %s", want)
}

func TestInterruptLeavesEvenIfNobodyReads(t *testing.T) {
	srv := startServer(t)
	output, _ := runJoined(t.Context(), t, srv)
	ada := bufio.NewScanner(output)
	readUntil(t, ada, `"ok":true`)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	unread, ended := runJoined(ctx, t, srv)
	if _, err := unread.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	interrupt()
	if err := <-ended; err != nil {
		t.Error(err)
	}
	readUntil(t, ada, `"event":"left"`)
}

func TestServerThatStopsEndsARunWithOpenInput(t *testing.T) {
	srv := startServer(t)
	output, ended := runJoined(t.Context(), t, srv)
	ada := bufio.NewScanner(output)
	readUntil(t, ada, `"ok":true`)
	srv.Close()
	readUntil(t, ada, `{"event":"closed","error":"closed"`)
	if err := <-ended; !errors.Is(err, tandem.ErrClosed) {
		t.Errorf("the run ended with %v", err)
	}
}
