package webtransport_test

import (
	"log"
	"net/http"

	"github.com/tandem/tandem/server"
	"github.com/tandem/tandem/webtransport"
)

// One port has the game's page and its server, over all three transports.
func ExampleNew() {
	srv, err := server.Start(server.Options{
		Listen:       "0.0.0.0:7777",
		WebTransport: webtransport.New(webtransport.Options{}),
		Pages:        http.FileServer(http.Dir("site")),
	})
	if err != nil {
		log.Fatal(err)
	}
	defer srv.Close()
}
