package couch_test

import (
	"fmt"
	"time"

	"github.com/tandem/tandem/couch"
)

func Example() {
	sofa := couch.New(couch.Options{})
	pad := couch.Pad{Name: "Xbox", Buttons: couch.LeftBumper | couch.RightBumper}

	sofa.Update(0, couch.Devices{Keys: []string{"KeyD"}})
	sofa.Update(time.Second, couch.Devices{Keys: []string{"KeyD"}, Pads: []couch.Pad{pad}})
	for _, player := range sofa.Players() {
		fmt.Println(player.Number(), player.Device(), player.Input().Move)
	}
	// Output:
	// 0 WASD {1 0}
	// 1 Xbox {0 0}
}
