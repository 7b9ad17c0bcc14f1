package server_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/door"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/server"
)

var (
	loginSecrets = []string{strings.Repeat("s", 32)}
	loginOnly    = map[string]server.App{"demo": {LoginSecrets: loginSecrets, RequireLogin: true}}
)

func tokenOf(user string) string {
	token, _ := door.Mint("demo", door.App{Secrets: loginSecrets}, user, user, time.Now(), time.Hour)
	return token
}

func TestALoginFollowsARedirectAndAMove(t *testing.T) {
	t.Parallel()
	options := server.Options{Store: &store.Memory{ManyNodes: true}, Apps: loginOnly}
	first, second := listening(t, options), listening(t, options)
	ada, err1 := enter(t, first, tandem.Options{Token: tokenOf("ada")}, "arena")
	bo, err2 := enter(t, second, tandem.Options{Token: tokenOf("bo"), Transport: tandem.WebSocketOnly}, "arena")
	if err := errors.Join(err1, err2); err != nil || bo.Account() != "user:bo" || second.Stats().Rooms != 0 {
		t.Fatalf("Bo is %q: %v", bo.Account(), err)
	}
	// A seat outlasts its token.
	if err := errors.Join(ada.SetToken("stale"), first.Drain(patience(t))); err != nil {
		t.Fatal(err)
	}
	first.Close()
	if err := ada.Room().Save("slot").Wait(patience(t)); err != nil || ada.Account() != "user:ada" || len(ada.Room().Peers()) != 2 {
		t.Errorf("Ada is %q: %v", ada.Account(), err)
	}
}

// It is for the race detector, above all.
func TestVisitorsComeAndGoWhileNodesDrain(t *testing.T) {
	t.Parallel()
	options := server.Options{Store: &store.Memory{ManyNodes: true}, Limits: map[string]int{"store_requests_per_minute": 60_000}}
	entry, nodes := listening(t, options), []*server.Server{listening(t, options), listening(t, options)}
	var visitors sync.WaitGroup
	var over atomic.Bool
	for i := range 12 {
		client := tandem.Connect([]*server.Server{entry, nodes[0], nodes[1]}[i%3].Addr(), tandem.Options{Transport: []tandem.Transport{tandem.UDPOnly, tandem.WebSocketOnly}[i%2]})
		if _, err := client.List(tandem.ListOptions{}).Wait(patience(t)); err != nil {
			t.Fatal(err)
		}
		visitors.Go(func() {
			defer client.Close()
			for visit := i; !over.Load(); visit++ {
				if err := visitRoom(t, client, fmt.Sprint("room ", visit%5)); err != nil {
					t.Errorf("visitor %d: %v", i, err)
					return
				}
			}
		})
	}
	for turn := range 4 {
		next := listening(t, options)
		if err := nodes[turn%2].Drain(patience(t)); err != nil {
			t.Error(err)
		}
		nodes[turn%2].Close()
		nodes[turn%2] = next
	}
	over.Store(true)
	visitors.Wait()
}

func visitRoom(t *testing.T, client *tandem.Client, name string) error {
	ctx := patience(t)
	room, err := client.JoinOrCreate(name, tandem.RoomOptions{MaxPlayers: 12}).Wait(ctx)
	if err != nil {
		return err
	}
	dog, err := room.Spawn("dog", tandem.SpawnOptions{}).Wait(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(position.Set(dog, 1), room.Save("slot").Wait(ctx)); err != nil && !errors.Is(err, tandem.ErrNotHost) {
		return err
	}
	return room.Leave().Wait(ctx)
}

func freeAddress(t *testing.T) string {
	srv := listening(t, server.Options{})
	defer srv.Close()
	return srv.Addr()
}

func TestAJoinCodeFindsItsRegionAndAMistypedOneChangesNothing(t *testing.T) {
	t.Parallel()
	regions := map[string]string{"eu": freeAddress(t), "us": freeAddress(t)}
	servers := map[string]*server.Server{}
	for region, address := range regions {
		servers[region] = start(t, server.Options{Listen: address, Region: region, Regions: regions, Store: new(store.Memory), Apps: loginOnly})
	}
	host, err := enter(t, servers["us"], tandem.Options{Token: tokenOf("ada")}, "arena")
	if err != nil {
		t.Fatal(err)
	}
	code := host.Room().Code()
	friend := tandem.Connect(regions["eu"], tandem.Options{Token: tokenOf("bo")})
	defer friend.Close()
	for _, last := range "ABCDEFHJKMNPRTW" {
		if typo := code[:len(code)-1] + string(last); typo != code {
			if _, err := friend.Join(typo, tandem.RoomOptions{}).Wait(patience(t)); !errors.Is(err, tandem.ErrRoomNotFound) {
				t.Fatalf("%s: %v", typo, err)
			}
			if page, err := friend.List(tandem.ListOptions{}).Wait(patience(t)); err != nil || len(page.Rooms) != 0 || friend.Region() != "eu" {
				t.Fatalf("after %s he is in %q, and finds %v, %v", typo, friend.Region(), page.Rooms, err)
			}
		}
	}
	room, err := friend.Join(strings.ToLower(code), tandem.RoomOptions{}).Wait(patience(t))
	if err != nil || friend.Region() != "us" || len(room.Peers()) != 2 {
		t.Fatalf("he is in %q: %v", friend.Region(), err)
	}

	servers["us"].Close()
	latecomer := tandem.Connect(regions["eu"], tandem.Options{Token: tokenOf("cy")})
	defer latecomer.Close()
	if _, err := latecomer.Join(code, tandem.RoomOptions{}).Wait(patience(t)); !errors.Is(err, tandem.ErrUnavailable) || latecomer.Err() != nil {
		t.Errorf("with that region down, a join gives %v, and the client has %v", err, latecomer.Err())
	}
}
