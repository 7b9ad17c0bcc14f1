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
		f.host.Stall(3 * time.Second)
		bo.Stall(3 * time.Second)
		f.Run(3030 * time.Millisecond)
		if tick := bo.game.DrawnTick(0); tick < 0 {
			t.Fatalf("Bo draws tick %v", tick)
		}
	}
}
