package pump

import (
	"testing"

	"github.com/tandem/tandem/internal/fault"
)

// Nothing is dialled here.
func TestATokenFollowsNoRedirectToAServerThatCannotBeVerified(t *testing.T) {
	p := Pump{wire: new(socketWire)}
	if _, err := p.locate("us.game.example:7777", UDPOnly, "token"); err == nil || err.Code != fault.Unauthorized {
		t.Errorf("it gave %v", err)
	}
}
