//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

func TestReplayListsAnObjectAndCutsItsGhost(t *testing.T) {
	sim := tandemtest.New(t, tandemtest.Options{RecordTo: t.TempDir()})
	client := sim.Connect(tandem.Options{App: "race", Name: "Ada"})
	room, err := client.Create("final", tandem.RoomOptions{}).Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	kart, err := room.Spawn("kart", tandem.SpawnOptions{}).Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	tracker := motion.Track(room, "kart", motion.Options{})
	client.OnFrame(func() { _ = tracker.Set(kart, motion.Pose{Position: motion.Vec3{X: room.Time().Seconds()}}) })
	sim.Run(5 * time.Second)
	recording, path := sim.FinishRecordings()[0], filepath.Join(t.TempDir(), "lap.ghost")

	var listed struct {
		ID          tandem.ObjectID
		Kind, Owner string
	}
	out, _, err := runReplay("objects", recording, "--json")
	if err != nil || json.Unmarshal([]byte(out), &listed) != nil || listed.ID != kart.ID() || listed.Kind != "kart" || listed.Owner != "Ada" {
		t.Fatalf("the list is %v and\n%s", err, out)
	}
	cut := []string{"ghost", recording, "--object", fmt.Sprint(listed.ID), "--out", path}
	if _, _, err := runReplay(append(cut, "--from", "1", "--to", "3s", "--fps", "50", "--label", "Ada")...); err != nil {
		t.Fatal(err)
	}
	ghost, err := motion.LoadGhost(path)
	if err != nil {
		t.Fatal(err)
	}
	if x := ghost.At(time.Second).Position.X; ghost.Label() != "Ada" || ghost.Duration() != 2*time.Second || math.Abs(x-2) > 0.005 {
		t.Errorf("it is %q, of %v, and at %v after a second", ghost.Label(), ghost.Duration(), x)
	}

	for want, flags := range map[string][]string{
		"give --object":            {"--object", "0"},
		"has no object 99":         {"--object", "99"},
		"other than the recording": {"--out", recording},
		"--fps is 0":               {"--fps", "0"},
		`--to "x" is no room time`: {"--to", "x"},
		"has nothing from":         {"--from", "3", "--to", "2"},
		"precision":                {"--precision", "-1"},
	} {
		if _, _, err := runReplay(append(cut, flags...)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", flags, err)
		}
	}
}
