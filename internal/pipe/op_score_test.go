package pipe

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/tandemtest"
)

func TestABurstOfScoresWaitsItsTurnAndNoneIsRefused(t *testing.T) {
	sim := tandemtest.New(t, tandemtest.Options{})
	ada := openTerminal(sim, "Ada")
	for value := range 100 {
		ada.unread += fmt.Sprintf(`{"op":"score","board":"coins","value":%d}`+"\n", value)
	}
	sim.Run(2 * time.Second)
	if printed := ada.takePrinted(); strings.Count(printed, `"improved":true`) != 100 {
		t.Errorf("it printed\n%s", printed)
	}
}
