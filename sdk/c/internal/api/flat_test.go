package api

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestAGameWithOnlyNumbersAndStringsPlays(t *testing.T) {
	w := newWorld(t)
	ada := w.join("Ada")
	h := float64(ada.handle)
	spawning := must(FlatCall("spawn", fmt.Sprintf(`[%.1f, "dog", {"keep": 1.0, "with": [{"key": "tricks", "value": ["sit", 2]}]}]`, h)))
	dog := float64(w.await(ada, must(strconv.ParseUint(spawning, 10, 64))).Object)
	w.equal("tricks", must(FlatGetText(h, dog, "tricks")), `["sit",2]`)
	w.equal("objects", must(FlatCall("get_objects", fmt.Sprint([]float64{h}))), fmt.Sprintf(`{"items":[%v]}`, dog))

	tracker := must(FlatTrack(h, "dog", 0))
	must(FlatSetPose(tracker, dog, 1, 2, 0))
	w.equal("y", must(FlatGetPose(tracker, dog, "y")), 2.0)

	var heard string
	ada.onEvent = func(e Event) {
		if e.Type == EventReceived {
			heard = fmt.Sprint(must(FlatEventText(h, "value")), must(FlatEventNumber(h, "peer")), json.Valid([]byte(must(FlatEventText(h, "")))))
		}
	}
	must(FlatSetNumber(h, Room, "level", 3))
	must(FlatSendText(h, ToAll, "chat", "Küche"))
	w.run(time.Second)
	w.equal("heard", heard, "Küche1 true")
	w.equal("level", must(FlatGetNumber(h, Room, "level")), 3.0)
	w.fails("a misspelt field", second(FlatCall("spawn", fmt.Sprintf(`[%v, "dog", {"kep": true}]`, h))), StatusBadRequest)
	w.fails("half a handle", second(FlatPoll(h+0.5)), StatusBadHandle)
}

// Every function on a client or its parts gets odd arguments, and none may panic.
func TestNoArgumentsCauseAPanic(t *testing.T) {
	odd := []string{`0`, `-1`, `2`, `2147483647`, `""`, `"dog"`, `{}`, `{"name":"dog"}`, `[1]`, `null`, `{"to":4}`, `{"body":[{}],"input":[{"step":-1}]}`}
	w := newWorld(t)
	ada := w.join("Ada")
	w.await(ada, must(Spawn(ada.Client, "walker", SpawnOptions{})))
	handles := []Handle{ada.handle, must(Track(ada.Client, "dog", TrackOptions{})), ada.syncWalkers().handle, must(MatchNew(ada.Client, MatchOptions{}))}
	succeeded := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(functions())) {
		if strings.HasSuffix(name, "close") || slices.Contains([]string{"wait", "leave", "pause", "update_begin"}, name) {
			continue
		}
		for _, h := range handles {
			for _, a := range odd {
				for _, rest := range append([]string{"", `"dog",1`, `"dog",-1,2,1`}, odd...) {
					if _, err := FlatCall(name, strings.Replace(fmt.Sprintf("[%d,%s,%s]", h, a, rest), ",]", "]", 1)); err == nil {
						succeeded[name] = true
					}
				}
			}
		}
		w.run(frameLength)
	}
	for _, name := range []string{"set", "send", "spawn", "tracker_in_step", "match_report", "board_top"} {
		w.equal("some call got through to "+name, succeeded[name], true)
	}
}
