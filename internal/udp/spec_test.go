package udp

import (
	"bytes"
	"encoding/hex"
	"net/netip"
	"os"
	"strings"
	"testing"
)

// workedExample reads the specification's example: a name at the margin, then
// hexadecimal, which may go on in indented lines. # starts a comment.
func workedExample(t *testing.T) map[string][]byte {
	_, text, _ := strings.Cut(string(must(os.ReadFile("../../docs/protocol-udp.md"))), "```example\n")
	text, _, _ = strings.Cut(text, "```")
	values, name := map[string][]byte{}, ""
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		if len(words) > 0 && line[0] != ' ' {
			name, words = words[0], words[1:]
		}
		b, err := hex.DecodeString(strings.Join(words, ""))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		values[name] = append(values[name], b...)
	}
	return values
}

func TestTheSpecificationsExampleIsWhatTheCodeSends(t *testing.T) {
	example := workedExample(t)
	check := func(name string, got []byte) {
		t.Helper()
		if !bytes.Equal(got, example[name]) {
			t.Errorf("%s is %x", name, got)
		}
	}
	source := func(names ...string) *bytes.Buffer {
		var b bytes.Buffer
		for _, name := range names {
			b.Write(example[name])
		}
		return &b
	}
	w := newWorld(t, "perfect", 1)
	w.rand = source("client_ephemeral", "attempt")
	w.acceptor.key = must(NewKey(source("server_private")))
	w.acceptor.rand = source("cookie_secret", "server_ephemeral", "cookie_secret")
	d, hello := w.knock(clientAddr)
	check("hello", bytes.TrimRight(hello, "\x00"))
	welcome := w.ask(clientAddr, hello)
	check("welcome", welcome)
	agreed, _ := readWelcome(d.hello.attempt, d.ephemeral, welcome[1+attemptSize:])
	check("key_to_server", agreed.toServer[:])
	check("key_to_client", agreed.toClient[:])

	opened := func(key [keySize]byte, packet []byte, header int) []byte {
		frames, _ := (&packetCipher{current: newAEAD(key)}).open(nil, packet, header, 0)
		return frames
	}
	var out capture
	d.Receive(0, serverAddr, welcome)
	client := must(d.Result())
	client.Write([]byte("hi"))
	client.Flush(0, &pipe{}, &out)
	check("first_frames", opened(agreed.toServer, out.packets[0], toServerHeader))
	check("first_packet", out.packets[0])

	server := w.acceptor.Receive(20*ms, netip.AddrPort{}, out.packets[0], &out)
	session := &pipe{value: []byte("yo"), hasFresh: true}
	server.Receive(20*ms, clientAddr, out.packets[0], session)
	server.Flush(22*ms, session, &out)
	check("second_frames", opened(agreed.toClient, out.packets[1], toClientHeader))
	check("second_packet", out.packets[1])
	check("phase_1_packet", client.sealer.seal(append(client.appendHeader(nil, 1<<22), frame(framePing)...), toServerHeader, 1<<22))

	var seen replayWindow
	var p builder
	for _, number := range []uint64{0, 1, 2, 4, 5, 7} {
		seen.add(number)
	}
	new(acker).appendAck(0, &p, &seen)
	check("ack_with_gaps", p.b)
}
