package lan_test

import (
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/lan"
	"github.com/tandem/tandem/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// host starts a server on loopback, and returns the options that ask nothing but it.
// Broadcasts are tested between network namespaces, with the command.
func host(t *testing.T, shown server.LAN) lan.Options {
	free, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	local := free.LocalAddr().(*net.UDPAddr).AddrPort()
	free.Close()
	shown.Port = local.Port()
	srv, err := server.Start(server.Options{Listen: "127.0.0.1:0", LAN: shown, Loops: 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(srv.Close)
	return lan.Options{Port: shown.Port, Hosts: []netip.Addr{local.Addr()}}
}

func find(t *testing.T, options lan.Options, app, version string) *lan.Finder {
	options.App, options.Version = app, version
	finder, err := lan.Find(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(finder.Close)
	return finder
}

func await(t *testing.T, finder *lan.Finder, players int) lan.Server {
	t.Helper()
	for start := time.Now(); time.Since(start) < 30*time.Second; time.Sleep(5 * time.Millisecond) {
		if found := finder.Servers(); len(found) == 1 && found[0].Players == players {
			return found[0]
		}
	}
	t.Fatalf("the list is %+v, and the error %v", finder.Servers(), finder.Err())
	return lan.Server{}
}

func TestAPlayerFindsAFriendsGameAndJoinsIt(t *testing.T) {
	t.Parallel()
	here := host(t, server.LAN{Name: "Ada's game", App: "race", Version: "2"})
	chess, old, finder := find(t, here, "chess", "2"), find(t, here, "race", "1"), find(t, here, "race", "2")
	address := await(t, finder, 0).Address
	for _, options := range []tandem.RoomOptions{{Hidden: true}, {Players: []string{"Bo", "Cy"}}} {
		client := tandem.Connect(address, tandem.Options{App: "race", Version: "2"})
		defer client.Close()
		if _, err := client.QuickJoin(options).Wait(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if s := await(t, finder, 2); s.Name != "Ada's game" || s.App != "race" || s.OtherVersion || s.Rooms != 1 || !strings.Contains(s.Address, "#") || finder.Err() != nil {
		t.Errorf("it shows %+v, with the error %v", s, finder.Err())
	}
	if s := await(t, old, 2); !s.OtherVersion || s.Version != "2" {
		t.Errorf("the old version shows %+v", s)
	}
	if found := chess.Servers(); found != nil {
		t.Errorf("another app shows %+v", found)
	}
}

func TestAServerWithNoAppSuitsEveryGame(t *testing.T) {
	t.Parallel()
	if s := await(t, find(t, host(t, server.LAN{Name: "Club"}), "chess", "9"), 0); s.Version != "9" || s.OtherVersion {
		t.Errorf("it shows %+v", s)
	}
}

func TestWrongOptionsNameTheirCause(t *testing.T) {
	for want, shown := range map[string]server.LAN{
		"LAN.Name":      {App: "race"},
		"LAN.App":       {Name: "Den", Version: "1"},
		"64 characters": {Name: strings.Repeat("x", 65)},
	} {
		if _, err := server.Start(server.Options{Listen: "127.0.0.1:0", LAN: shown}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v", shown, err)
		}
	}
	loopback := netip.MustParseAddr("127.0.0.1")
	for want, options := range map[string]lan.Options{
		"control character": {App: "a\nb", Hosts: []netip.Addr{loopback}},
		"at most 256":       {Hosts: slices.Repeat([]netip.Addr{loopback}, 257)},
		"no address":        {Hosts: []netip.Addr{{}}},
	} {
		if _, err := lan.Find(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v", options, err)
		}
	}
}
