package ws

import (
	"io"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/udp"
)

// noiseReplyBytes is the size of an open message with Noise's second message.
const noiseReplyBytes = 1 + 96

// Vouch answers a hello with a handshake and one message, which has the statement. It
// is a kind that no link sends, so a link's messages cannot pass for it. With no hello
// nothing is encrypted, and the key vouches for nothing.
func Vouch(hello, statement []byte, key udp.Key, rand io.Reader) []byte {
	subprotocol := Noise
	if len(hello) == 0 {
		subprotocol = Plain
	}
	reply, agreed, refused := Answer(subprotocol, hello, key, rand)
	if refused != nil {
		return Refusal(refused)
	}
	return agreed.sealer.seal(append(append(reply, kindStatement), statement...), len(reply))
}

// Vouched reads what Vouch gave, and checks the pin. The greeting that it returns is for
// a channel that the statement secures: it has no Noise, and takes the key as proved.
func (g *Greeting) Vouched(server string, reply []byte) (statement []byte, next *Greeting, err *fault.Error) {
	head := 1
	if g.state != nil {
		head = noiseReplyBytes
	}
	if len(reply) < head || reply[0] != kindOpen {
		head = len(reply)
	}
	agreed, err := g.Finish(server, reply[:head])
	if err != nil {
		return nil, nil, err
	}
	message, ok := agreed.opener.open(reply[head:])
	if !ok || len(message) == 0 || message[0] != kindStatement {
		return nil, nil, notTandem(server)
	}
	return message[1:], &Greeting{Subprotocol: Plain, Hello: []byte{kindOpen}, proved: agreed.serverKey}, nil
}
