package pipe

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/tandemtest"
)

const joinLine = `{"op":"join","room":"r","create":true}` + "\n"

func TestLongPipelineIsBoundedAndLosesNothing(t *testing.T) {
	for name, c := range map[string]struct{ requests, valueBytes, sendQueue int }{
		"many":        {100_000, 1, 16 << 20},
		"large":       {300, 64 << 10, 16 << 20},
		"short queue": {50, 64 << 10, 200 << 10},
	} {
		t.Run(name, func(t *testing.T) {
			sim := tandemtest.New(t, tandemtest.Options{Link: "rtt=20ms", Limits: map[string]int{"send_queue_bytes": c.sendQueue}})
			ada := openTerminal(sim, "Ada")
			ada.unread = joinLine + strings.Repeat(fmt.Sprintf(`{"op":"set","key":"k","value":%q}`+"\n", strings.Repeat("x", c.valueBytes)), c.requests)
			sim.Until(time.Minute, func() bool {
				if ada.open.requests > mostRequests || ada.queued.requests > 2*mostRequests || ada.open.bytes+ada.queued.bytes > 3*mostRequestBytes {
					t.Fatalf("%+v is open and %+v is queued", ada.open, ada.queued)
				}
				if ada.unread == "" {
					ada.EndInput()
				}
				return ada.Done()
			})
			printed := ada.takePrinted()
			if answers, events := strings.Count(printed, `{"ok":true}`), strings.Count(printed, `"event":"set"`); answers != c.requests || events != c.requests {
				t.Errorf("%d requests gave %d answers and %d events", c.requests, answers, events)
			}
		})
	}
}

func TestOutputOfOneStepIsBounded(t *testing.T) {
	sim := tandemtest.New(t, tandemtest.Options{})
	ada := openTerminal(sim, "Ada")
	ada.unread = joinLine + fmt.Sprintf(`{"op":"set","key":"k","value":%q}`+"\n", strings.Repeat("x", 60_000))
	sim.Run(time.Second)
	const states = 100
	ada.Feed([]byte(strings.Repeat(`{"op":"state"}`+"\n", states)))
	answers := 0
	for again := true; again; {
		var output []byte
		if output, again = ada.Step(); len(output) > 2*mostOutputBytes {
			t.Fatalf("one step printed %d bytes", len(output))
		}
		answers += strings.Count(string(output), "\n")
	}
	if answers != states {
		t.Errorf("%d of %d states were printed", answers, states)
	}
}

func TestLinesAsPeopleAndProgramsWriteThem(t *testing.T) {
	huge := strings.Repeat("x", longestLine)
	deep := strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)
	for name, c := range map[string]struct{ input, want string }{
		"mark, CRLF, blanks": {byteOrderMark + "\r\n \t\r\n" + byteOrderMark + `{"id":1,"op":"stats"}` + "\r\n", `{"id":1,"ok":true,"rtt_ms":`},
		"invalid UTF-8":      {"{\"id\":1,\"op\":\"join\",\"room\":\"\xe9\"}\n", `{"id":1,"ok":false,"error":"bad_request","detail":"the line is not valid UTF-8"`},
		"too long":           {`{"op":"set","value":{"id":9,"v":"` + huge + `"},"id":1,"key":"k"}` + "\n", `{"id":1,"ok":false,"error":"too_large"`},
		"too deep":           {`{"op":"set","key":"k","value":` + deep + `,"id":1}` + "\n", `{"id":1,"ok":false,"error":"too_large"`},
	} {
		t.Run(name, func(t *testing.T) {
			ada := openTerminal(tandemtest.New(t, tandemtest.Options{}), "Ada")
			input := []byte(c.input + `{"id":2,"op":"stats"}`)
			ada.Feed(input[:2])
			ada.Feed(input[2:])
			ada.EndInput()
			ada.frame()
			first, second, _ := strings.Cut(ada.takePrinted(), "\n")
			if !strings.HasPrefix(first, c.want) || !strings.HasPrefix(second, `{"id":2,"ok":true`) {
				t.Errorf("got\n%s\n%s", first, second)
			}
		})
	}
}

func TestAbsentServerAnswersEverything(t *testing.T) {
	sim := tandemtest.New(t, tandemtest.Options{Link: "loss=100%"})
	ada := openTerminal(sim, "Ada")
	ada.unread = `{"op":"list"}` + "\n" + `{"op":"claim","key":"k"}` + "\n" + joinLine
	sim.Run(10 * time.Second)
	ada.unread = `{"op":"state"}` + "\n"
	ada.frame()
	printed := ada.takePrinted()
	if strings.Count(printed, `{"ok":false,"error":"unreachable"`) != 4 || strings.Count(printed, `{"event":"closed","error":"unreachable"`) != 1 {
		t.Errorf("got\n%s", printed)
	}
}

func FuzzLines(f *testing.F) {
	f.Add(`{"id":[1],"op":"update","ops":[{"op":"set","key":"\ud83d\ude00","value":{"a":1.0}},{"op":"send","name":"n","value":0,"to":[1]}]}`)
	f.Add(`{"op":"quick","players":["a"],"filter":{"k":{"min":1}},"props":{"k":2},"listed":["k"]}` + "\r\n\xff")
	f.Fuzz(func(t *testing.T, input string) {
		var s splitter
		s.feed([]byte(input+"\n"), func(l line) {
			var p Pipe
			r := parse(l)
			if (r.run == nil) == (r.malformed == nil) {
				t.Fatalf("%q is not either a request or a mistake", l.text)
			}
			r.moves = nil
			p.answer(r, nil, r.malformed)
			requireOneLineOfJSON(t, p.output[:len(p.output)-1])
		})
	})
}
