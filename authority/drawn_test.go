package authority_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem/authority"
)

func TestNothingIsDrawnFromBeforeTheGameBeganOnMachinesThatHardlyRun(t *testing.T) {
	f := newField(t, interestRules(authority.Kind[fieldThing]{}, 0), authority.Options{})
	bo := f.join()
	for range 8 {
		f.host.Stall(2500 * time.Millisecond)
		bo.Stall(2500 * time.Millisecond)
		f.Run(2530 * time.Millisecond)
		if tick := bo.game.DrawnTick(0); tick < 0 {
			t.Fatalf("Bo draws tick %v", tick)
		}
	}
}
