package protocol

import (
	"encoding/hex"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/wire"
)

func specification(t *testing.T) string {
	text, err := os.ReadFile("../../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r", "")
}

func nameOf(v any) string { return reflect.TypeOf(v).Elem().Name() }

func TestTheSpecificationsExampleIsWhatTheCodeSends(t *testing.T) {
	spec, field := specification(t), room.Field{Key: "level", Property: room.Property{Value: []byte{3}}}
	for _, m := range []Message{
		&Hello{App: "race", Name: "Ada", Sent: time.Second, Token: Token{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}, Link: 1},
		&Join{ID: 1, Visit: 1, Mode: JoinOrCreate, Room: "Dogs", Players: []string{"Ada"}},
		&Update{ID: 2, Update: room.Update{Term: 1, Round: 1, Ops: []room.Op{&room.Write{Field: field}}}},
		&Commit{By: 1, Changes: []room.Change{&room.Written{Field: field, By: 1}}},
		&Answer{ID: 2},
	} {
		line := regexp.MustCompile(`(?m)^` + nameOf(m) + ` +([0-9a-f ]+)$`).FindStringSubmatch(spec)
		if sent := hex.EncodeToString(Append(nil, m)); line == nil || strings.ReplaceAll(line[1], " ", "") != sent {
			t.Errorf("the code sends %s, and the specification has %q", sent, line)
		}
	}
}

func TestTheSpecificationNumbersEverythingAsTheCodeDoes(t *testing.T) {
	spec := specification(t)
	for _, m := range examples() {
		if row := fmt.Sprintf("| %d | %s |", m.Type(), nameOf(m)); !strings.Contains(spec, row) {
			t.Errorf("it has no row %s", row)
		}
	}
	for heading, read := range map[string]func(*wire.Codec) any{
		"## Ops":     func(c *wire.Codec) any { var op room.Op; room.LayoutOp(&op, c); return op },
		"## Changes": func(c *wire.Codec) any { var change room.Change; room.LayoutChange(&change, c); return change },
	} {
		_, section, _ := strings.Cut(spec, heading)
		section, _, _ = strings.Cut(section, "\n## ")
		documented := regexp.MustCompile(`(?m)^\| \d+ \| \w+`).FindAllString(section, -1)
		var coded []string
		for kind := 1; kind < 100; kind++ {
			_ = wire.Decode([]byte{byte(kind), 0}, func(c *wire.Codec) { // only the kind matters
				if record := read(c); record != nil {
					coded = append(coded, "| "+strconv.Itoa(kind)+" | "+nameOf(record))
				}
			})
		}
		if !reflect.DeepEqual(documented, coded) {
			t.Errorf("%s has %q, and the code %q", heading, documented, coded)
		}
	}
}
