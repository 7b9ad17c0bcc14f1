package server_test

import (
	"errors"
	"testing"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/server"
)

func TestAnOperatorCanKeepRecordingToHosts(t *testing.T) {
	const key = "the host key of the tests"
	srv := start(t, server.Options{Data: t.TempDir(), OnlyHostsRecord: true, HostKeys: map[string]string{"demo": key}})
	enter := func(hostKey string) error {
		client := tandem.Connect("", tandem.Options{Network: srv.Network(), HostKey: hostKey})
		t.Cleanup(client.Close)
		_, err := client.JoinOrCreate("final", tandem.RoomOptions{Record: true}).Wait(patience(t))
		return err
	}
	if early, host, late := enter(""), enter(key), enter(""); !errors.Is(early, tandem.ErrUnauthorized) || host != nil || late != nil {
		t.Errorf("a player creates it with %v, a host with %v, and a player joins it with %v", early, host, late)
	}
}
