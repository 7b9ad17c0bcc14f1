package authority_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem/tandemtest"
)

func TestALoadedRoomsHostCarriesOnFromTheSavedWorld(t *testing.T) {
	monday := newYard(t, tandemtest.Options{Link: "wifi"})
	ada, _ := monday.join(), monday.join()
	monday.Run(10 * time.Second)
	file, err := ada.room.Export().Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	friday := newYard(t, tandemtest.Options{Link: "wifi"})
	friday.room.Saved = file
	cy, di := friday.join(), friday.join()
	friday.Run(2 * time.Second)
	friday.allPlay(cy, di)
	yardWant(t, "starts and heroes", [2]int{friday.starts, len(friday.truth)}, [2]int{0, 2})
	if older := friday.bird.Age - monday.bird.Age; older < 60 || older > 300 {
		t.Errorf("the bird has aged by %d ticks", older)
	}
}
