package pipe

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/tandemtest"
)

var rewrite = flag.Bool("rewrite", false, "write the scenarios' transcripts anew")

// A terminal is a Pipe in the simulator.
type terminal struct {
	*Pipe
	client  *tandemtest.Client
	name    string
	unread  string
	printed strings.Builder
}

func openTerminal(sim *tandemtest.Sim, name string) *terminal {
	client := sim.Connect(tandem.Options{Name: name, Identity: "the secret of " + name + ", who plays"})
	t := &terminal{Pipe: New(client.Client), client: client, name: name}
	client.OnFrame(t.frame)
	return t
}

func (t *terminal) frame() {
	for t.unread != "" && t.Hungry() {
		n := min(len(t.unread), readSize)
		t.Feed([]byte(t.unread[:n]))
		t.unread = t.unread[n:]
	}
	output, _ := t.Step()
	t.printed.Write(output)
}

func (t *terminal) takePrinted() string {
	defer t.printed.Reset()
	return t.printed.String()
}

var (
	chosen = regexp.MustCompile(`("code"|"room"):"[A-Z0-9]{6}"|("next"):\d+`)
	detail = regexp.MustCompile(`,"detail":"(\\.|[^"\\])*"`)
)

// In a scenario, "Ada> text" is Ada's input, "Ada> EOF" ends it, and "Ada< text" is
// her output. A paragraph's input is written at once, and then a second passes.
// Join codes, cursors, and details other than the parser's, are not compared.
func TestScenarios(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) == 0 {
		t.Fatal("there are no scenarios")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			script, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			s := stage{sim: tandemtest.New(t, tandemtest.Options{Seed: 1, Link: "rtt=60ms", Limits: map[string]int{"page_rooms": 2}})}
			var played []string
			for want := range strings.SplitSeq(strings.TrimSpace(string(script)), "\n\n") {
				got := s.play(want)
				if played = append(played, got); got != want && !*rewrite {
					t.Fatalf("got:\n%s\n\nwant:\n%s", got, want)
				}
			}
			if *rewrite {
				if err := os.WriteFile(path, []byte(strings.Join(played, "\n\n")+"\n"), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

type stage struct {
	sim       *tandemtest.Sim
	terminals []*terminal
}

func (s *stage) terminal(name string) *terminal {
	for _, t := range s.terminals {
		if t.name == name {
			return t
		}
	}
	t := openTerminal(s.sim, name)
	s.terminals = append(s.terminals, t)
	return t
}

func (s *stage) play(paragraph string) string {
	var transcript []string
	for line := range strings.SplitSeq(paragraph, "\n") {
		speaker, text, _ := strings.Cut(line, " ")
		if strings.HasSuffix(speaker, "<") {
			continue
		}
		transcript = append(transcript, line)
		if name, isInput := strings.CutSuffix(speaker, ">"); isInput && text == "EOF" {
			s.terminal(name).EndInput()
		} else if isInput {
			s.terminal(name).Feed([]byte(text + "\n"))
		}
	}
	s.sim.Run(time.Second)
	for _, t := range s.terminals {
		for line := range strings.Lines(t.takePrinted()) {
			if !strings.Contains(line, `"line":`) {
				line = detail.ReplaceAllString(line, "")
			}
			transcript = append(transcript, t.name+"< "+chosen.ReplaceAllString(strings.TrimSpace(line), `$1$2:*`))
		}
	}
	return strings.Join(transcript, "\n")
}
