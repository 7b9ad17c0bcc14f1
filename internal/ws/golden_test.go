package ws

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tandem/tandem/internal/baseline"
	"github.com/tandem/tandem/internal/fault"
)

func TestTheHandshakeKeepsToTheBaseline(t *testing.T) {
	key, random := testKey(t, 1), rand.NewChaCha8([32]byte{})
	greeting, _ := Greet(true, nil, random)
	reply, _, refused := Answer(Noise, greeting.Hello, key, random)
	if _, err := greeting.Finish("there", reply); refused != nil || err != nil {
		t.Fatal(refused, err)
	}
	reason := fault.New(fault.LimitReached, "busy")
	baseline.Check(t, "handshake", []string{
		"subprotocol " + Noise, "subprotocol " + Plain,
		fmt.Sprintf("hello %x", greeting.Hello), fmt.Sprintf("reply %x", reply),
		fmt.Sprintf("refusal %x", Refusal(reason)), fmt.Sprintf("busy %x", Busy(reason)),
	})
}
