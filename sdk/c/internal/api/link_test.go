package api

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/protocol"
)

func settle(l *Link) error {
	for errors.Is(LinkState(l), none) {
		check(LinkWait(l, 20*time.Second))
	}
	return LinkState(l)
}

func TestABareLinkCarriesASessionsFrames(t *testing.T) {
	w := &world{T: t}
	server := resource[*Server](ServerStart(ServerOptions{Listen: "127.0.0.1:0", Loops: 1}))
	hostPort, key, _ := strings.Cut(must(ServerAddress(server)), "#")

	misled := resource[*Link](LinkDial(hostPort + "#" + strings.Repeat("A", 43)))
	w.fails("another key", settle(misled), StatusWrongKey)
	check(LinkClose(misled, StatusNone))
	w.fails("a WebSocket's address", second(LinkDial("ws://"+hostPort)), StatusBadRequest)

	l := resource[*Link](LinkDial(hostPort))
	check(LinkWrite(l, protocol.Append(nil, &protocol.Hello{App: "demo", Token: [16]byte{1}})))
	check(settle(l))
	w.equal("the key", must(LinkKey(l)), key)
	for errors.Is(second(LinkRead(l, make([]byte, 1))), none) {
		check(LinkWait(l, 20*time.Second))
	}
	w.equal("bytes came", must(LinkGetStats(l)).BytesReceived > 0, true)
	check(LinkState(l))

	check(ServerClose(server))
	for LinkState(l) == nil {
		check(LinkWait(l, 20*time.Second))
	}
	w.fails("after the server's end", LinkState(l), StatusClosed)
	check(LinkClose(l, StatusClosed))
}
