package front

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
)

const (
	longestName, longestLine = 16, 200
	longestCode              = 64
	keptChat, keptToasts     = 50, 4
	chatShown, toastShown    = 10 * time.Second, 4 * time.Second
)

// clean makes anybody's text one line of at most so many characters, which cannot turn the text around it.
func clean(text string, most int) string {
	var kept []rune
	for _, r := range strings.TrimSpace(text) {
		switch {
		case len(kept) == most:
			return string(kept)
		case unicode.IsSpace(r):
			kept = append(kept, ' ')
		case !unicode.IsControl(r) && !unicode.Is(unicode.Bidi_Control, r):
			kept = append(kept, r)
		}
	}
	return string(kept)
}

// A Person is a player as the page shows one.
type Person struct {
	// Colour is as CSS writes it.
	Name, Colour          string
	Mine, Away, Host, Bot bool
}

func colourOf(player tandem.Player) string { return fmt.Sprintf("#%06x", kit.ColourOf(player).RGB) }

// A Line is one of chat, or a toast.
type Line struct {
	// Name and Colour are the speaker's, or of whom it tells. They may be empty.
	Name, Colour, Text string
	// Old is set once it has been shown for long enough.
	Old bool

	until time.Duration
}

func lineAbout(player tandem.Player, text string) Line {
	if !player.Exists() {
		return Line{Text: text}
	}
	return Line{Name: clean(player.Name(), longestName+2), Colour: colourOf(player), Text: text}
}

// A feed keeps the newest lines.
type feed struct {
	most  int
	shown time.Duration
	lines []Line
}

func (f *feed) add(now time.Duration, line Line) {
	line.until = now + f.shown
	f.lines = append(f.lines[max(len(f.lines)+1-f.most, 0):], line)
}

func (f *feed) at(now time.Duration) (lines []Line) {
	for _, line := range f.lines {
		line.Old = now >= line.until
		lines = append(lines, line)
	}
	return lines
}
