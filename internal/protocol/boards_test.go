package protocol

import (
	"encoding/hex"
	"os"
	"reflect"
	"strings"
	"testing"
)

var recordLap = Score{Rank: 1, Account: "ada", Name: "Ada", Value: 41.25, Ghost: 300}

func TestTheBoardSpecificationsExampleIsWhatTheCodeSends(t *testing.T) {
	spec, err := os.ReadFile("../../docs/protocol-boards.md")
	if err != nil {
		t.Fatal(err)
	}
	lap := Board{Name: "lap", LowerWins: true}
	for _, m := range []Message{
		&Submit{ID: 1, Board: lap, Value: 41.25, Ghost: []byte("run")},
		NewReply(1, &Standing{Improved: true, Total: 1, Best: recordLap}, nil),
		&ListScores{ID: 2, Board: lap, Count: 10},
		NewReply(2, &Ranking{Total: 1, Rank: 1, Scores: []Score{recordLap}}, nil),
		&FetchGhost{ID: 3, Board: lap, Ghost: 300},
		NewReply(3, &Ghost{Bytes: []byte("run")}, nil),
	} {
		if line := nameOf(m) + hex.EncodeToString(Append(nil, m)); !strings.Contains(strings.ReplaceAll(string(spec), " ", ""), line) {
			t.Errorf("it has no line %s", line)
		}
	}
}

func FuzzBoardResults(f *testing.F) {
	f.Add(NewReply(1, &Ranking{Total: 1, Rank: 1, Scores: []Score{recordLap}}, nil).Result)
	f.Fuzz(func(t *testing.T, bytes []byte) {
		for _, results := range [][2]Result{{new(Standing), new(Standing)}, {new(Ranking), new(Ranking)}, {new(Ghost), new(Ghost)}} {
			if (&Reply{Result: bytes}).Decode(results[0]) != nil {
				continue
			}
			once := NewReply(1, results[0], nil)
			if once.Decode(results[1]) != nil || !reflect.DeepEqual(NewReply(1, results[1], nil), once) {
				t.Errorf("%+v is read back as %+v", results[0], results[1])
			}
		}
	})
}
