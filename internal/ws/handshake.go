package ws

import (
	"io"
	"slices"
	"strings"

	"github.com/flynn/noise"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/udp"
)

// An Agreement is what a handshake leaves one end with. The plain subprotocol's
// is zero.
type Agreement struct {
	sealer, opener cipher
	serverKey      udp.PublicKey
}

func noiseConfig(rand io.Reader) noise.Config {
	return noise.Config{
		CipherSuite: noise.NewCipherSuite(noise.DH25519, noise.CipherAESGCM, noise.HashSHA256),
		Pattern:     noise.HandshakeNX,
		Prologue:    []byte(Noise),
		Random:      rand,
	}
}

// Choose picks from the subprotocols that a client offers. If it refuses them
// all, it still names one of Tandem's, since a browser would not otherwise open
// the socket and read why.
func Choose(offered []string) (subprotocol string, refused *fault.Error) {
	for _, known := range [...]string{Noise, Plain} {
		if slices.Contains(offered, known) {
			return known, nil
		}
	}
	if i := slices.IndexFunc(offered, func(name string) bool { return strings.HasPrefix(name, family) }); i >= 0 {
		subprotocol = offered[i]
	}
	return subprotocol, fault.New(fault.WrongProtocol,
		"the client offers the WebSocket subprotocols [%s] and the server speaks %s and %s; update the older one",
		printable(strings.Join(offered, " "), lane.MaxCodeText), Plain, Noise)
}

// Answer is the server's half of the handshake. Only Noise has a hello.
func Answer(subprotocol string, hello []byte, key udp.Key, rand io.Reader) (reply []byte, agreed Agreement, refused *fault.Error) {
	reply = []byte{kindOpen}
	if subprotocol == Plain {
		return reply, Agreement{}, nil
	}
	private, public := key.Private(), key.Public()
	config := noiseConfig(rand)
	config.StaticKeypair = noise.DHKey{Private: private[:], Public: public[:]}
	state, err := noise.NewHandshakeState(config)
	if err != nil || len(hello) == 0 || hello[0] != kindOpen {
		return nil, Agreement{}, breach("no handshake")
	}
	var up, down *noise.CipherState
	if _, _, _, err = state.ReadMessage(nil, hello[1:]); err == nil {
		reply, up, down, err = state.WriteMessage(reply, nil)
	}
	if err != nil {
		return nil, Agreement{}, breach("a malformed handshake")
	}
	return reply, Agreement{cipher{down}, cipher{up}, public}, nil
}

// Refusal is the reply that turns a client away.
func Refusal(reason *fault.Error) []byte { return lane.AppendReason([]byte{kindClose}, reason) }

// Busy is the reply that tells a client to try again soon.
func Busy(reason *fault.Error) []byte { return lane.AppendReason([]byte{kindBusy}, reason) }

// IsBusy reports whether a reply came from Busy.
func IsBusy(reply []byte) bool { return len(reply) > 0 && reply[0] == kindBusy }

// Unreachable is the error of a dial that got no reply.
func Unreachable(server string, cause error) *fault.Error {
	return fault.New(fault.Unreachable,
		"cannot open a WebSocket to %s: %v; check the address, that the server is running, and that no firewall blocks TCP to that port", server, cause)
}

// notTandem leaves other routes open, since what answered is not known to be the server.
func notTandem(server string) *fault.Error {
	return fault.New(fault.Unreachable, "what answers at %s is not a Tandem server", server)
}

// A Greeting is the client's half of the handshake.
type Greeting struct {
	Subprotocol string
	// Hello is the message to send first, if there is one.
	Hello []byte

	state *noise.HandshakeState
	pin   *udp.PublicKey
	// proved is the key that vouched for the channel, if one has.
	proved udp.PublicKey
}

// Greet starts a handshake. It runs Noise if encrypt or pin is set.
func Greet(encrypt bool, pin *udp.PublicKey, rand io.Reader) (*Greeting, *fault.Error) {
	if !encrypt && pin == nil {
		return &Greeting{Subprotocol: Plain}, nil
	}
	g := &Greeting{Subprotocol: Noise, pin: pin}
	config := noiseConfig(rand)
	config.Initiator = true
	var err error
	if g.state, err = noise.NewHandshakeState(config); err == nil {
		g.Hello, _, _, err = g.state.WriteMessage([]byte{kindOpen}, nil)
	}
	if err != nil {
		return nil, fault.New(fault.Unreachable, "cannot connect without random bytes: %v", err)
	}
	return g, nil
}

// Finish takes the first message of the server, whose address is for errors.
func (g *Greeting) Finish(server string, reply []byte) (Agreement, *fault.Error) {
	stranger := notTandem(server)
	switch {
	case len(reply) == 0:
		return Agreement{}, stranger
	case reply[0] == kindClose || reply[0] == kindBusy:
		if reason, ok := parseReason(reply[1:]); ok {
			return Agreement{}, reason
		}
		return Agreement{}, stranger
	case reply[0] != kindOpen:
		return Agreement{}, stranger
	case g.state == nil:
		return Agreement{serverKey: g.proved}, nil
	}
	_, up, down, err := g.state.ReadMessage(nil, reply[1:])
	if err != nil {
		return Agreement{}, stranger
	}
	key := udp.PublicKey(g.state.PeerStatic())
	if g.pin != nil && *g.pin != key {
		return Agreement{}, fault.New(fault.WrongKey,
			"the server at %s has the key %s, not the pinned key %s; check the address, or pin the new key if it was changed",
			server, key, *g.pin)
	}
	return Agreement{cipher{up}, cipher{down}, key}, nil
}
