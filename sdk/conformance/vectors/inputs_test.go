package vectors

import (
	"encoding/hex"
	"testing"
	"time"

	"github.com/tandem/tandem/motion"
)

type hero struct {
	X, Y, VX, VY float64
	Grounded     bool
	Jumps        int
}

type keys struct{ Left, Right, Jump bool }

// step is in README.md too. Its numbers are whole steps, so no rounding is a tie.
func step(h *hero, k keys, _ time.Duration) {
	h.VX = 0
	if k.Left {
		h.VX -= 5
	}
	if k.Right {
		h.VX += 5
	}
	if k.Jump && h.Grounded {
		h.VY, h.Jumps = 8, h.Jumps+1
	}
	h.VY -= 0.5
	h.X, h.Y = h.X+h.VX*0.02, h.Y+h.VY*0.02
	if h.Grounded = h.Y < 0.005; h.Grounded {
		h.Y, h.VY = 0, 0
	}
}

func TestInputs(t *testing.T) {
	rules := motion.Rules[hero, keys]{
		Step: step, Tick: 20 * time.Millisecond, Delay: 150 * time.Millisecond,
		Pose: func(h *hero) motion.Pose { return motion.Pose{Position: motion.Vec3{X: h.X, Y: h.Y}} },
	}
	sender, err := motion.NewInputSender(rules)
	if err != nil {
		t.Fatal(err)
	}
	receiver, err := motion.NewInputReceiver(rules)
	if err != nil {
		t.Fatal(err)
	}
	var body hero
	var frames [][]any
	link := newLink(9, 900*time.Millisecond)
	for frame := range int(length / senderFrame) {
		now, act := start+time.Duration(frame)*senderFrame, ""
		held := keys{Right: frame > 5 && frame < 60, Left: frame >= 70 && frame < 170, Jump: frame%31 == 20 && frame < 100}
		switch frame {
		case 90:
			act, body.X = "shove", body.X+1
		case 200:
			act, body = "teleport", hero{X: 50, Y: 2}
			sender.Teleport()
		}
		packet, written, err := sender.Set(now, &body, held)
		if err != nil {
			t.Fatal(err)
		}
		if len(packet) == 0 {
			written = 0
		} else {
			link.send(now, written, packet)
		}
		frames = append(frames, []any{now.Microseconds(), held.Left, held.Right, held.Jump, act, hex.EncodeToString(packet), written.Microseconds()})
	}
	good := hex.EncodeToString(link.parcels[0].packet)
	refused := []string{"", good[:2], good[:4], "20" + good[2:], good[:2] + "00" + good[4:], good[:4] + "01", good + "0000", good + "01"}
	for _, packet := range refused {
		if receiver.Receive(start, start, fromHex(t, packet)) == nil {
			t.Errorf("%s is taken", packet)
		}
	}
	hold(t, "inputs.json", object{"sent": frames, "packets": link.parcels, "frames": link.draw(t, receiver, new(time.Duration)), "malformed": refused})
}
