package conformance

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// gather puts so many clients in one room, and returns when each knows of all.
func (s *stage) gather(count int) error {
	var script strings.Builder
	for i := range count {
		fmt.Fprintf(&script, "P%d:\nP%d> join room=r create=true → peer=* ...\n", i, i)
	}
	script.WriteString("*=")
	return s.newPlay().lines(script.String())
}

func TestRacesHaveOneWinner(t *testing.T) {
	t.Parallel()
	all := together{T: t}
	defer all.Wait()
	for _, c := range slices.Concat(casts(t)) {
		all.run("race", c, race)
	}
}

func race(s *stage) error {
	add := func(amount int) fields {
		return fields{"op": "add", "key": "ammo", "amount": amount, "min": 0, "max": 15, "shared": true}
	}
	if err := s.gather(4); err != nil {
		return err
	}
	if _, err := s.clients[0].ask(add(15)); err != nil {
		return err
	}
	var open []asked
	for _, c := range s.clients {
		open = append(open, asked{client: c, op: "claim", id: c.send(fields{"op": "claim", "key": "orb"})})
	}
	for _, c := range slices.Repeat(s.clients, 5) {
		open = append(open, asked{client: c, op: "add", id: c.send(add(-1))})
	}
	outcomes := map[string]int{}
	for _, a := range open {
		answer, err := a.client.answer(a.id)
		if err != nil {
			return err
		}
		outcomes[fmt.Sprintf("%v %v", a.op, answer.fields["error"])]++
	}
	if got, want := fmt.Sprint(outcomes), "map[add <nil>:15 add out_of_range:5 claim <nil>:1 claim taken:3]"; got != want {
		return fmt.Errorf("the outcomes are %s, in place of %s", got, want)
	}
	return s.newPlay().lines(`Late:
		Late> join room=r → peer=* ...
		Late> state → state={"props":{"ammo":0},"claims":{"orb":*},"...":*} ...
		*=`)
}
