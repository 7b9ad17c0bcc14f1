package admin

import (
	"net/url"
	"testing"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/server"
)

func TestARoomIsFoundByAnySpellingThatJoinsIt(t *testing.T) {
	r := start(t, server.Options{})
	_, room := r.join(tandem.Options{}, "Größe", tandem.RoomOptions{})
	for _, spelling := range []string{"GRÖSSE", "gro\u0308ße ", room.Code()} {
		r.ask("GET /api/room?app=demo&room="+url.QueryEscape(spelling), room.Code(), `"peers"`)
	}
}
