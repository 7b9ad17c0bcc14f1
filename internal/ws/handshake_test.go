package ws

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
)

func TestAPinMeansNoiseAndAcceptsOnlyItsKey(t *testing.T) {
	random, pin := rand.NewChaCha8([32]byte{}), testKey(t, 1).Public()
	for seed, right := range map[byte]bool{1: true, 2: false} {
		greeting, _ := Greet(false, &pin, random)
		reply, _, _ := Answer(greeting.Subprotocol, greeting.Hello, testKey(t, seed), random)
		agreed, err := greeting.Finish("there", reply)
		if right && (err != nil || agreed.serverKey != pin) || !right && (err == nil || err.Code != fault.WrongKey) {
			t.Errorf("key %d gives %v", seed, err)
		}
	}
	greeting, _ := Greet(true, nil, random)
	if _, err := greeting.Finish("there", []byte{kindOpen}); err == nil {
		t.Error("a plain reply was taken for a Noise one")
	}
}

func TestAnotherVersionIsRefusedUnderItsOwnName(t *testing.T) {
	if name, refused := Choose([]string{"tandem.v2.plain", Plain}); name != Plain || refused != nil {
		t.Errorf("a newer client that also speaks this version gets %q, %v", name, refused)
	}
	name, refused := Choose([]string{"chat", "tandem.v2.plain"})
	greeting, _ := Greet(false, nil, nil)
	if _, err := greeting.Finish("there", Refusal(refused)); name != "tandem.v2.plain" || err.Code != fault.WrongProtocol {
		t.Errorf("it gets %q, %v", name, err)
	}
}

func TestAKeyOfLowOrderEndsTheHandshake(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, point := range [][32]byte{{0}, {1}} {
		if _, _, refused := Answer(Noise, append([]byte{kindOpen}, point[:]...), testKey(t, 1), random); refused == nil {
			t.Errorf("the point %d was answered", point[0])
		}
	}
}

func TestKeysChangeInStep(t *testing.T) {
	client, server := agree(t, true)
	client.sealer.state.SetNonce(messagesPerKey - 1)
	server.opener.state.SetNonce(messagesPerKey - 1)
	first := client.sealer.state.UnsafeKey()
	for range 3 {
		sealed := client.sealer.seal([]byte("secret"), 0)
		if bytes.Contains(sealed, []byte("secret")) {
			t.Fatal("the message is not encrypted")
		}
		if plain, ok := server.opener.open(sealed); !ok || string(plain) != "secret" {
			t.Fatalf("it opens as %q, %v", plain, ok)
		}
	}
	if client.sealer.state.UnsafeKey() == first {
		t.Error("the key is still the first")
	}
}

func TestTheGateHoldsHandshakesToEachLimit(t *testing.T) {
	for limit, allowed := range map[limits.Limit]int{limits.PendingHandshakes: 2, limits.HandshakeRate: 2, limits.AddressHandshakeRate: 12} {
		set := limits.Defaults()
		set[limit] = 2
		gate, from := NewGate(set), netip.MustParseAddr("192.0.2.9")
		for i := range allowed {
			if err := gate.Enter(0, from); err != nil {
				t.Fatalf("%s: handshake %d: %v", limit, i, err)
			}
		}
		if err := gate.Enter(0, from); err == nil || err.Limit != limit.String() {
			t.Errorf("%s: one more gives %v", limit, err)
		}
		gate.Leave()
		if err := gate.Enter(time.Minute, netip.IPv6Loopback()); err != nil || gate.rates.Origins() != 0 {
			t.Errorf("%s: a minute later it gives %v, and remembers %d origins", limit, err, gate.rates.Origins())
		}
	}
}

func FuzzHandshake(f *testing.F) {
	f.Add(append([]byte{kindOpen}, randomBytes(32)...))
	f.Add(Busy(fault.New(fault.LimitReached, "busy")))
	key := testKey(f, 1)
	f.Fuzz(func(t *testing.T, message []byte) {
		random, pin := rand.NewChaCha8([32]byte{}), key.Public()
		if reply, _, refused := Answer(Noise, message, key, random); (reply == nil) == (refused == nil) {
			t.Errorf("the answer is %x, %v", reply, refused)
		}
		greeting, _ := Greet(true, &pin, random)
		if _, err := greeting.Finish("there", message); err == nil {
			t.Error("a reply without the server's key was accepted")
		}
	})
}
