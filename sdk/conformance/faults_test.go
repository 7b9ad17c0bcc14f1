package conformance

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
)

// faulty is a driver with its lines rewritten.
func faulty(s sdk, pattern, replacement string) sdk {
	fault := regexp.MustCompile(pattern)
	return sdk{"faulty", func(ctx context.Context, args []string, in *os.File, out, complaints io.Writer) error {
		sound, writer := io.Pipe()
		go func() { writer.CloseWithError(s.run(ctx, args, in, writer, complaints)) }()
		for lines := bufio.NewReader(sound); ; {
			line, err := lines.ReadString('\n')
			if err == io.EOF {
				return nil
			} else if err != nil {
				return err
			}
			_, _ = io.WriteString(out, fault.ReplaceAllString(line, replacement))
		}
	}}
}

func TestPlantedFaultsAreFound(t *testing.T) {
	t.Parallel()
	all := together{T: t}
	defer all.Wait()
	script := func(name string) func(*stage) error {
		text := readScript(t, name)
		return func(s *stage) error { return s.play(text) }
	}
	walk := func(s *stage) error {
		_, err := followTrace(s, traceFrames)
		return err
	}
	for _, f := range []struct {
		name, pattern, replacement string
		run                        func(*stage) error
		complaint                  string
	}{
		{"a lost event", `.*"between".*\n`, "", script("properties"), "Ada (faulty) printed"},
		{"a repeat after a resume", `.*"missed".*\n`, "$0$0", script("resume"), `"name":"missed"`},
		{"a repeat at the end", `.*"key":"level","value":2.*\n`, "$0$0", script("lobby"), "after the last line"},
		{"two answers", `.*"players":\[.*\n`, "$0$0", script("objects"), "twice"},
		{"half an emoji", "🔮", `\ud83d`, script("text"), "claimed"},
		{"Latin-1", "ü", "\xfc", script("text"), "UTF-8"},
		{"a rounded number", `4294967296`, "4294967300", script("text"), "4294967300"},
		{"another code", `"room_full"`, `"room_closed"`, script("joining"), "room_full"},
		{"no limit", `,"limit":"\w+"`, "", script("messages"), "message_bytes"},
		{"a stale read", `"coins","value":3`, `"coins","value":2`, script("host"), "coins value=3"},
		{"a pose some centimetres out", `("position":\[5\.\d)[0-7]`, "${1}9", walk, "off the path"},
	} {
		all.run(f.name, cast{faulty(goSDK, f.pattern, f.replacement)}, func(s *stage) error {
			if err := f.run(s); err == nil || !strings.Contains(err.Error(), f.complaint) {
				return fmt.Errorf("the suite should complain of %q, and gave: %w", f.complaint, err)
			}
			return nil
		})
	}
}

func TestAnAnswerAheadOfItsEventIsFound(t *testing.T) {
	t.Parallel()
	const event, answer = `{"event":"set","key":"level","value":1}`, `{"id":2,"ok":true}`
	s := newStage(cast{faulty(faulty(goSDK, event+"\n", ""), answer+"\n", "$0"+event+"\n"), goSDK})
	if err := s.finish(s.play(readScript(t, "properties"))); !strings.Contains(fmt.Sprint(err), "after the answer") {
		t.Errorf("the suite gave: %v", err)
	}
}
