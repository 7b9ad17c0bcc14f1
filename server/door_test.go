package server_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/door"
	"github.com/tandem/tandem/server"
)

func enter(t *testing.T, srv *server.Server, options tandem.Options, room string) (*tandem.Client, error) {
	client := tandem.Connect(srv.Addr(), options)
	t.Cleanup(client.Close)
	_, err := client.JoinOrCreate(room, tandem.RoomOptions{}).Wait(patience(t))
	return client, err
}

func TestAnIdentityIsTheSamePlayerEachTime(t *testing.T) {
	srv := start(t, server.Options{Listen: "127.0.0.1:0"})
	ada := tandem.Options{Identity: tandem.NewIdentity()}
	first, err1 := enter(t, srv, ada, "a")
	second, err2 := enter(t, srv, ada, "b")
	stranger, err3 := enter(t, srv, tandem.Options{}, "a")
	if err := errors.Join(err1, err2, err3); err != nil || first.Account() != second.Account() || first.Account() == stranger.Account() {
		t.Errorf("%q, %q and %q: %v", first.Account(), second.Account(), stranger.Account(), err)
	}
	if _, err := enter(t, srv, tandem.Options{Identity: "ada"}, "a"); !errors.Is(err, tandem.ErrBadRequest) {
		t.Errorf("an identity that anybody could guess: %v", err)
	}
}

func TestATokenLogsInUntilItExpires(t *testing.T) {
	secrets := []string{strings.Repeat("s", 32)}
	srv := start(t, server.Options{Listen: "127.0.0.1:0", Apps: map[string]server.App{"demo": {LoginSecrets: secrets, RequireLogin: true}}})
	for _, transport := range []tandem.Transport{tandem.UDPOnly, tandem.WebSocketOnly} {
		token, _ := door.Mint("demo", door.App{Secrets: secrets}, "7", "Ada", time.Now(), time.Hour)
		client, err := enter(t, srv, tandem.Options{Token: token, Name: "Eve", Transport: transport}, "a")
		if err != nil || client.Account() != "user:7" || client.Room().Me().Name() != "Ada" {
			t.Fatalf("she is %q: %v", client.Account(), err)
		}
		expired, _ := door.Mint("demo", door.App{Secrets: secrets}, "7", "Ada", time.Now(), -time.Minute)
		for _, token := range []string{expired, token[:len(token)-8], strings.Repeat("x", 8<<10), ""} {
			if _, err := enter(t, srv, tandem.Options{Token: token, Transport: transport}, "a"); !errors.Is(err, tandem.ErrUnauthorized) {
				t.Errorf("%.20q: %v", token, err)
			}
		}
	}
}

func TestAStudiosHooksNameAccountsAndRefuseRooms(t *testing.T) {
	srv := start(t, server.Options{Listen: "127.0.0.1:0", Hooks: server.Hooks{
		Login: func(_ context.Context, v server.Visitor, _ server.Account) (server.Account, error) {
			return server.Account{ID: "club:" + v.Name, Name: v.Name}, nil
		},
		CreateRoom: func(_ context.Context, room server.NewRoom) error {
			if room.Creator.ID != "club:Ada" {
				return errors.New("only Ada opens " + room.Name)
			}
			return nil
		},
	}})
	bo, err := enter(t, srv, tandem.Options{Name: "Bo"}, "Dogs")
	if !errors.Is(err, tandem.ErrUnauthorized) || err.Error() != "only Ada opens Dogs" {
		t.Fatalf("Bo creates a room: %v", err)
	}
	if _, err = enter(t, srv, tandem.Options{Name: "Ada"}, "Dogs"); err == nil {
		_, err = bo.JoinOrCreate("Dogs", tandem.RoomOptions{}).Wait(patience(t))
	}
	if err != nil {
		t.Error(err)
	}
}
