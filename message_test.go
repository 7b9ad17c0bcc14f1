package tandem_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

var shout = tandem.Message[string]("shout", tandem.Unreliable)

func TestMessagesAndRPCsReachTheirTargetsAndNobodyElse(t *testing.T) {
	for lane, options := range map[string][]tandem.MessageOption{"reliable": nil, "unreliable": {tandem.Unreliable}} {
		t.Run(lane, func(t *testing.T) {
			w := newWorld(t)
			ada, bo, cy := w.trio()
			dog := w.spawn(cy, tandem.SpawnOptions{})
			message, rpc := tandem.Message[string]("m", options...), tandem.RPC[string]("m", options...)
			heard := map[string]string{}
			for _, g := range []*guest{ada, bo, cy} {
				message.Handle(g.Room, func(from tandem.Peer, v string) { heard[g.Self().Name()] += from.Name()[:1] + ":" + v + " " })
				rpc.Handle(g.Room, func(_ tandem.Peer, about tandem.Object, v string) {
					same(t, "object", about, g.own(dog))
					heard[g.Self().Name()] += "rpc:" + v + " "
				})
			}
			for i, to := range []tandem.Target{tandem.All, tandem.Others, tandem.Host, bo.peer(cy), tandem.Peers{bo.Self(), bo.peer(ada), bo.Self()}} {
				succeeds(t, message.Send(bo.Room, to, fmt.Sprint(i)))
				succeeds(t, rpc.Send(bo.own(dog), to, fmt.Sprint(i)))
			}
			succeeds(t, rpc.Send(bo.own(dog), tandem.Owner, "owner"))
			fails(t, message.Send(bo.Room, tandem.Owner, "of what?"), tandem.ErrBadRequest)
			w.settle()
			same(t, "heard", heard, map[string]string{
				"Ada": "B:0 rpc:0 B:1 rpc:1 B:2 rpc:2 B:4 rpc:4 ",
				"Bo":  "B:0 rpc:0 B:4 rpc:4 ",
				"Cy":  "B:0 rpc:0 B:1 rpc:1 B:3 rpc:3 rpc:owner ",
			})
		})
	}
}

func TestMessagesForWhatIsGoneFail(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	dog := w.spawn(ada, tandem.SpawnOptions{})
	dog.Despawn()
	succeeds(t, cy.Leave())
	fails(t, tandem.RPC[int]("pet").Send(dog, tandem.All, 1), tandem.ErrNotFound)
	fails(t, chat.Send(ada.Room, ada.peer(cy), "hi"), tandem.ErrNotFound)
	succeeds(t, chat.Send(ada.Room, tandem.Peers{ada.peer(cy), ada.peer(bo)}, "hi"))
}

func TestEveryoneSeesOneOrder(t *testing.T) {
	onEveryLink(t, func(t *testing.T, w world) {
		ada, bo, cy := w.trio()
		for n := range 30 {
			for _, g := range []*guest{ada, bo, cy} {
				chat.Send(g.Room, tandem.All, fmt.Sprint(n))
				score.Set(g.Me(), n)
			}
			w.Run(20 * time.Millisecond)
		}
		w.settle()
		same(t, "events", len(ada.diary), 180)
		bo.saw(t, ada.diary...)
		cy.saw(t, ada.diary...)
		next := map[tandem.Peer]int{}
		for _, e := range eventsOf[tandem.Received](ada) {
			same(t, "a sender's next message", shown(e.Value), fmt.Sprint(next[e.From]))
			next[e.From]++
		}
	})
}

func TestALargeUnreliableMessageArrivesWholeOrNotAtAll(t *testing.T) {
	onLinks(t, 3, []string{"rtt=40ms,loss=3%,dup=5%"}, func(t *testing.T, w world) {
		ada, bo, _ := w.trio()
		const sent = 40
		got := map[byte]int{}
		shout.Handle(bo.Room, func(_ tandem.Peer, v string) {
			got[v[0]]++
			same(t, "whole and once", v == strings.Repeat(v[:1], 5000) && got[v[0]] == 1, true)
		})
		for n := range sent {
			succeeds(t, shout.Send(ada.Room, tandem.Others, strings.Repeat(string(rune('0'+n)), 5000)))
			w.Run(200 * time.Millisecond)
		}
		if len(got) < sent/4 || len(got) == sent {
			t.Fatalf("%d of %d arrived over a lossy link", len(got), sent)
		}
	})
}
