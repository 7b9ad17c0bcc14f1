package motion_test

import (
	"fmt"
	"log"
	"time"

	"github.com/tandem/tandem/motion"
)

// A game with a transport of its own carries each packet, and the time of its frame.
func ExampleSender() {
	options := motion.Options{Delay: 100 * time.Millisecond}
	sender, receiver := motion.NewSender(20, options), motion.NewReceiver(20, options)
	for now := time.Duration(0); now <= time.Second; now += 50 * time.Millisecond {
		packet, err := sender.Set(now, motion.Pose{Position: motion.Vec3{X: 10 * now.Seconds()}})
		if packet != nil {
			err = receiver.Receive(now, now, packet)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	pose, _ := receiver.At(time.Second)
	fmt.Printf("at 10.0, and drawn at %.1f\n", pose.Position.X)
	// Output: at 10.0, and drawn at 9.0
}

func ExampleGhostRecorder() {
	recorder := motion.NewGhostRecorder(motion.GhostOptions{Label: "Ada, level 1"})
	for now := time.Duration(0); now <= time.Second; now += 20 * time.Millisecond {
		if err := recorder.Add(now, motion.Pose{Position: motion.Vec3{X: 10 * now.Seconds()}}); err != nil {
			log.Fatal(err)
		}
	}
	ghost, err := motion.ParseGhost(recorder.Ghost().Bytes())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %.1f at half time\n", ghost.Label(), ghost.At(ghost.Duration()/2).Position.X)
	// Output: Ada, level 1: 5.0 at half time
}

func ExampleOptions_Check() {
	fmt.Println(motion.Options{Delay: time.Second}.Check() == nil)
	fmt.Println(motion.Options{Delay: time.Second, Predict: true}.Check() == nil)
	// Output:
	// true
	// false
}
