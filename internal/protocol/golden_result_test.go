package protocol

import (
	"encoding/hex"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/baseline"
	"github.com/tandem/tandem/internal/fault"
)

// What a release replied must be read to these values. A field that is added later stays zero here.
func TestResultsKeepToTheBaseline(t *testing.T) {
	ada := Score{Rank: 2, Account: "ada", Guest: "Al", Name: "Ada", Value: 41.25, Ghost: 1 << 53}
	results := map[string]Result{}
	for _, result := range []Result{
		&SaveFile{Bytes: []byte("file")},
		&SaveList{Saves: []SaveInfo{{Slot: "one", When: time.Hour, Version: "1.2", Size: 300}, {Slot: "two"}}},
		&Standing{Improved: true, Total: 300, Best: ada},
		&Ranking{Total: 300, Rank: 7, Scores: []Score{ada, {Rank: 3, Account: "bo", Value: -1}}},
		&Ghost{Bytes: []byte("run")},
	} {
		results[reflect.TypeOf(result).Elem().Name()] = result
	}
	refusal := &fault.Error{Code: fault.LimitReached, Detail: "full", Limit: "board_scores"}
	frames := map[string][]byte{"refusal": Append(nil, NewReply(7, nil, refusal))}
	for name, result := range results {
		frames[name] = Append(nil, NewReply(7, result, nil))
	}

	for _, line := range baseline.Read(t, "results") {
		name, digits, _ := strings.Cut(line, " ")
		frames[name], _ = hex.DecodeString(digits)
		frame, _, _ := Cut(frames[name])
		var reply Reply
		if err := frame.Decode(&reply); err != nil || frame.Type != TypeReply || reply.ID != 7 {
			t.Fatalf("a release's %s reads as %+v, %v", name, reply, err)
		}
		if want := results[name]; want != nil {
			got := reflect.New(reflect.TypeOf(want).Elem()).Interface().(Result)
			if err := reply.Decode(got); err != nil || reply.Err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("a release's %s reads as %+v, %v", name, got, err)
			}
		} else if !reflect.DeepEqual(reply.Err, refusal) {
			t.Errorf("a release's %s has the error %+v", name, reply.Err)
		}
	}
	var lines []string
	for name, frame := range frames {
		lines = append(lines, fmt.Sprintf("%s %x", name, frame))
	}
	baseline.Check(t, "results", lines)
}
