package pump

import (
	"crypto/rand"
	"testing"

	"github.com/tandem/tandem/internal/udp"
)

func TestATokenGoesOnlyToAServerThatIsVerifiedOrOnLoopback(t *testing.T) {
	key, err := udp.NewKey(rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	pin := "#" + key.Public().String()
	for address, trusted := range map[string]bool{
		"localhost": true, "127.0.0.2:1": true, "[::1]:1": true, "ws://localhost": true,
		"game.test" + pin: true, "ws://game.test" + pin: true, "wss://game.test/rt": true, "https://game.test": true,
		"game.test": false, "192.0.2.1:7777": false, "ws://game.test": false, "localhost.game.test": false,
	} {
		target, problem := ParseTarget(address, BestTransport)
		if problem != nil || (target.CheckToken("a.b.c") == nil) != trusted || target.CheckToken("") != nil {
			t.Errorf("%s: %v, %v", address, problem, target.CheckToken("a.b.c"))
		}
	}
}
