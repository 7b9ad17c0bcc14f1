package couch_test

import (
	"fmt"
	"log"
	"time"

	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/motion"
)

func Example() {
	sofa, err := couch.New(couch.Options{})
	if err != nil {
		log.Fatal(err)
	}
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

func ExampleSplit() {
	screen := couch.Rect{Max: motion.Vec2{X: 1280, Y: 720}}
	for _, viewport := range couch.Split(screen, 4, 0) {
		fmt.Println(viewport.Min, viewport.Size())
	}
	// Output:
	// {0 0} {640 360}
	// {640 0} {640 360}
	// {0 360} {640 360}
	// {640 360} {640 360}
}
