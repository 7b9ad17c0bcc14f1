package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"
)

// freeAddress finds a loopback port that is free for both TCP and UDP.
func freeAddress() (string, error) {
	for range 20 {
		tcp, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", err
		}
		address := tcp.Addr().String()
		udp, err := net.ListenPacket("udp", address)
		tcp.Close()
		if err == nil {
			return address, udp.Close()
		}
	}
	return "", errors.New("found no loopback port that is free for both TCP and UDP")
}

func awaitReady(ctx context.Context, p programs, server *process, address string) error {
	for !p.ready(ctx, server, address) {
		select {
		case <-server.exited:
			return server.exitError("server")
		case <-ctx.Done():
			return fmt.Errorf("the server was not ready in time: %s", server.recentLog())
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

func isHealthy(ctx context.Context, _ *process, address string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/healthz", nil)
	if err != nil {
		return false
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func saidListening(_ context.Context, server *process, _ string) bool {
	return slices.Contains(strings.Split(server.recentLog(), "\n"), "listening")
}
