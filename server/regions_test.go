package server_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/info"
	"github.com/tandem/tandem/server"
)

func TestBadRegionsAreRefusedAtTheStart(t *testing.T) {
	crowd := map[string]string{"eu": "a:1"}
	for i := range 32 {
		crowd[fmt.Sprint(i)] = "a:1"
	}
	for want, regions := range map[string]map[string]string{
		"not among the regions": {"us": "a:1"},
		`region "eu": the addr`: {"eu": "a:b"},
		"needs an address":      {"eu": ""},
		"control character":     {"eu": "a:1", "u\ns": "a:1"},
		"differ only in case":   {"eu": "a:1", "EU": "b:1"},
		"at most 32":            crowd,
	} {
		if _, err := server.Start(server.Options{Region: "eu", Regions: regions}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v gave %v", regions, err)
		}
	}
}

func TestWithLoginsEachRegionMustBeOneThatAClientCanVerify(t *testing.T) {
	_, err := server.Start(server.Options{Region: "eu", Regions: map[string]string{"eu": "a:1"}, Apps: loginOnly})
	if !strings.Contains(fmt.Sprint(err), "a:1#KEY") {
		t.Errorf("the server started with %v", err)
	}
}

func TestMeasuringARegionIsNoLoginThere(t *testing.T) {
	t.Parallel()
	abroad := listening(t, server.Options{Hooks: server.Hooks{
		Login: func(_ context.Context, v server.Visitor, a server.Account) (server.Account, error) {
			t.Errorf("it was visited by %+v", v)
			return a, nil
		}}})
	home := listening(t, server.Options{Region: "eu", Regions: map[string]string{"eu": abroad.Addr(), "us": "ws://" + abroad.Addr()}})
	client := tandem.Connect(home.Addr(), tandem.Options{Name: "Ada"})
	defer client.Close()
	regions, err := client.Regions().Wait(patience(t))
	if err != nil || len(regions) != 2 || regions[1].Err != nil || client.Region() != "eu" {
		t.Errorf("it gave %+v, %v", regions, err)
	}
}

func TestHealthFailsOnceAServerDrains(t *testing.T) {
	srv := listening(t, server.Options{})
	_, before := info.Get(patience(t), "http://"+srv.Addr()+"/healthz")
	err := srv.Drain(patience(t))
	if _, after := info.Get(patience(t), "http://"+srv.Addr()+"/healthz"); before != nil || err != nil || !errors.Is(after, info.StatusError(503)) {
		t.Errorf("it gave %v, drained with %v, and gave %v", before, err, after)
	}
}
