package lan_test

import (
	"fmt"
	"log"
	"net/netip"
	"time"

	"github.com/tandem/tandem/lan"
	"github.com/tandem/tandem/server"
)

// A menu finds a game. This one keeps to loopback; without Listen, Port and Hosts it is the whole network.
func Example() {
	const port = 27771
	srv, err := server.Start(server.Options{Listen: "127.0.0.1:0", LAN: server.LAN{Name: "Ada's game", App: "race", Port: port}})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()

	finder, err := lan.Find(lan.Options{App: "race", Port: port, Hosts: []netip.Addr{netip.MustParseAddr("127.0.0.1")}})
	if err != nil {
		log.Fatal(err)
	}
	defer finder.Close()
	for frame := 0; frame < 600 && len(finder.Servers()) == 0; frame++ {
		time.Sleep(time.Second / 60)
	}
	for _, found := range finder.Servers() {
		fmt.Println(found.Name, found.Players)
	}
	// Output: Ada's game 0
}
