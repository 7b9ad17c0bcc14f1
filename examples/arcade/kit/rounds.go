package kit

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
)

// Rounds is a match whose peers are ready as soon as they have the level, with its scoreboard.
type Rounds[R match.Result] struct {
	*match.Match[R]
	Room *tandem.Room
	// Column heads the results, and Format writes one.
	Column string
	Format func(R) string

	ready *tandem.Request
}

// Play moves the match on. Call it once a frame, when the present level is loaded.
func (r *Rounds[R]) Play() {
	r.Tick()
	if phase := r.State().Phase; phase != match.Lobby && phase != match.Loading || r.ready != nil && !r.ready.Done() {
		return
	}
	for _, player := range r.Room.Self().Players() {
		if !r.IsReady(player) {
			r.ready = r.Ready(player)
		}
	}
}

// Board is a session's.
func (r *Rounds[R]) Board() Board {
	now := r.State()
	status := map[match.Phase]string{
		match.Lobby: "Gathering", match.Loading: "Loading", match.WarmUp: "Warm-up",
		match.Countdown: "Get ready", match.Playing: "Playing", match.Results: "Results",
	}
	board := Board{Status: status[now.Phase], Remaining: r.Remaining(), Round: now.Round, Columns: []string{r.Column, "Points"}}
	for _, line := range r.Standings() {
		board.Lines = append(board.Lines, Line{line.Player, []string{r.result(line), strconv.Itoa(line.Points)}})
	}
	return board
}

func (r *Rounds[R]) result(line match.Standing[R]) string {
	if line.Rank == 0 {
		return "–"
	}
	return r.Format(line.Result)
}

// DrawLeaders lists the round's best so far, and this peer's players wherever they are, in a box 190 wide.
func (r *Rounds[R]) DrawLeaders(c *Canvas, x, y float64, most int) {
	var lines []match.Standing[R]
	for i, line := range r.Standings() {
		if i < most || line.Player.Mine() {
			lines = append(lines, line)
		}
	}
	c.Box(Ink.Faded(0.5), x, y, 190, 12+21*float64(len(lines)), 10)
	for i, line := range lines {
		row, ink := y+17+21*float64(i), Haze
		if line.Player.Mine() {
			ink = Paper
		}
		c.Disc(ColourOf(line.Player), x+16, row, 5)
		c.Text(ink, Font{Size: 13, Align: Left, Bold: line.Player.Mine()}, x+28, row, ShortName(line.Player))
		c.Text(ink, Font{Size: 13, Align: Right, Bold: true}, x+178, row, r.result(line))
	}
}

// DrawResults shows the round's ranks and points in the middle of a screen of some size.
func (r *Rounds[R]) DrawResults(c *Canvas, width, height float64, heading string) {
	lines := r.Standings()
	age := (r.Room.Time() - r.State().Started).Seconds()
	tall := 128 + 34*float64(len(lines))
	c.Push()
	defer c.Pop()
	c.Fade(min(max(age*4, 0), 1))
	c.Box(Ink.Faded(0.35), 0, 0, width, height, 0)
	c.Translate(width/2, height/2+30*math.Exp(-6*age))
	fit := min(1.15, width/480, height/(tall+30))
	c.Scale(fit, fit)
	c.Translate(0, -tall/2)
	c.Box(Night.Faded(0.95), -220, 0, 440, tall, 18)
	c.Text(Paper, Font{Size: 26, Bold: true}, 0, 34, heading)
	c.Text(Haze, Font{Size: 12, Align: Right}, 70, 70, r.Column)
	c.Text(Haze, Font{Size: 12, Align: Right}, 196, 70, "Points")
	for i, line := range lines {
		y := 98 + 34*float64(i)
		if line.Player.Mine() {
			c.Box(Dusk.Faded(0.6), -208, y-16, 416, 32, 10)
		}
		if line.Rank > 0 {
			c.Text(Gold, Font{Size: 17, Bold: true}, -190, y, strconv.Itoa(line.Rank))
			c.Text(Leaf, Font{Size: 15, Align: Right, Bold: true}, 140, y, fmt.Sprintf("+%d", line.Gained))
		}
		c.Push()
		c.Translate(-158, y+12)
		c.Scale(24, -24)
		c.Figure(Figure{Colour: ColourOf(line.Player), Facing: 0.5, Reaching: line.Rank == 1, Stretch: 0.06 * math.Sin(age*7+float64(i))})
		c.Pop()
		c.Text(Paper, Font{Size: 17, Align: Left}, -134, y, ShortName(line.Player))
		c.Text(Paper, Font{Size: 17, Align: Right}, 70, y, r.result(line))
		c.Text(Paper, Font{Size: 17, Align: Right, Bold: true}, 196, y, strconv.Itoa(line.Points))
	}
	c.Text(Haze, Font{Size: 13}, 0, tall-24, "Next round in "+Clock(r.Remaining()))
}

// DrawCountdown counts down to play around a point, and then says go.
func (r *Rounds[R]) DrawCountdown(c *Canvas, x, y float64) {
	now := r.State()
	text, age := "GO!", r.Room.Time()-now.Started
	if now.Phase == match.Countdown {
		left := max(r.Remaining()-1, 0)
		text, age = strconv.Itoa(int(left/time.Second)+1), time.Second-left%time.Second
	} else if now.Phase != match.Playing || age > time.Second {
		return
	}
	size := 84 + 50*math.Exp(-9*max(age.Seconds(), 0))
	c.Glow(Ink.Faded(0.45*(1-age.Seconds())), x, y, 120)
	c.Label(Gold.Faded(3*(1.05-age.Seconds())), Font{Size: size, Bold: true}, x, y, text)
}

// ShortName is a player's name, cut to fit a list.
func ShortName(player tandem.Player) string { return Shorten(player.Name()) }

// Shorten cuts a name to fit a list.
func Shorten(name string) string {
	if letters := []rune(name); len(letters) > 13 {
		return string(letters[:12]) + "…"
	}
	return name
}

// Scatter is a number from 0 to 1 that looks random and is always the same for n, for scenery.
func Scatter(n int) float64 {
	h := uint32(n) * 0x9e3779b1
	h = (h ^ h>>15) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return float64(h>>8) / (1 << 24)
}
