package webtransport_test

import (
	"testing"

	"github.com/tandem/tandem/internal/browsertest"
	"github.com/tandem/tandem/server"
)

func TestAPagePlaysOverWebSocketAndOffline(t *testing.T) {
	srv, err := server.Start(server.Options{Listen: "127.0.0.1:0", Pages: browsertest.Program(t, "./testdata/player")})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	browser := browsertest.Start(t)
	for _, address := range []string{srv.Addr(), ""} {
		page := browser.Open(t, "http://"+srv.Addr()+"/?name=ada&room=park&address="+address)
		page.WaitFor("window.seen?.ready")
		page.Eval("send(200000)", nil)
		page.WaitFor("seen.parcels.ada == 200000")
		page.Eval("quit(0)", nil)
		page.WaitFor("seen.error")
		if errors := page.Errors(); len(errors) > 0 {
			t.Error(errors)
		}
	}
}
