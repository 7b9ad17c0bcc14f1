package ws

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/baseline"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
)

var (
	goldenAck    = ack{received: 3, read: 300, held: 1500 * time.Microsecond}
	goldenReason = fault.Error{Code: fault.LimitReached, Detail: "full", Limit: "sessions"}
)

// oneOfEachKind is written here, since which messages a link sends when is no promise.
func oneOfEachKind(sealer cipher) (digits []string) {
	var b Batch
	for _, m := range []struct {
		kind    byte
		payload []byte
	}{
		{kindOrdered, []byte("hi")}, {kindDatagram, []byte("pose")}, {kindPing, nil},
		{kindAck, goldenAck.appendTo(nil)}, {kindClose, lane.AppendReason(nil, &goldenReason)},
	} {
		start := b.begin(m.kind)
		b.bytes = append(b.bytes, m.payload...)
		b.end(start, sealer)
	}
	for message := range b.Messages() {
		digits = append(digits, hex.EncodeToString(message))
	}
	return digits
}

func TestMessagesKeepToTheBaseline(t *testing.T) {
	client, server := agree(t, true)
	lateClient, lateServer := agree(t, true)
	lateClient.sealer.state.SetNonce(1<<20 - 2)
	lateServer.opener.state.SetNonce(1<<20 - 2)
	ways := map[string]struct{ from, to Agreement }{
		"plain": {}, "up": {client, server}, "down": {server, client}, "rekeyed": {lateClient, lateServer},
	}
	var lines []string
	for name, way := range ways {
		lines = append(lines, fmt.Sprint(name, " ", strings.Join(oneOfEachKind(way.from.sealer), " ")))
	}
	for _, line := range baseline.Read(t, "messages") {
		words := strings.Fields(line)
		link := NewLink(0, ways[words[0]].to, &end{world: &world{}})
		for _, digits := range words[1:] {
			message, _ := hex.DecodeString(digits)
			link.Receive(message)
		}
		n, read := link.inbox.news, link.Read(nil, 10)
		if string(read) != "hi" || string(n.datagrams) != "\x04pose" || n.owed != 3 || n.ack != goldenAck ||
			n.end == nil || *n.end != goldenReason {
			t.Errorf("a release's %s messages read as %q and %+v", words[0], read, n)
		}
	}
	baseline.Check(t, "messages", lines)
}
