package kittest_test

import (
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
	"github.com/tandem/tandem/motion"
)

func TestBadNumbersSpoilNothingElseInAPicture(t *testing.T) {
	if os.Getenv("TANDEM_TEST_BROWSER") == "" {
		t.Skip("set TANDEM_TEST_BROWSER=1 to run tests in Chromium")
	}
	c := &kit.Canvas{Width: 400, Height: 200}
	c.Pop()
	for _, bad := range []float64{math.NaN(), math.Inf(1), -1e30} {
		c.Gradient(kit.Coral.Faded(bad), kit.Sea, bad, bad, bad, bad)
		c.Glow(kit.Gold, bad, bad, bad)
		c.Box(kit.Gold, bad, 0, 1, 1, bad)
		c.Disc(kit.Gold, bad, 0, bad)
		c.Arc(kit.Gold, bad, 0, 0, bad, bad, bad)
		c.Line(kit.Gold, bad, motion.Vec2{X: bad}, motion.Vec2{})
		c.Text(kit.Gold, kit.Font{Size: bad, Align: 9}, bad, 0, "lost")
	}
	c.Translate(200, 200)
	c.Scale(100, -100)
	c.Figure(kit.Figure{Colour: kit.Leaf})
	c.Text(kit.Paper, kit.Font{Size: 1, Bold: true}, 0, 1.5, "T")
	path := filepath.Join(t.TempDir(), "shot.png")
	kittest.Shot(t, c, path)

	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []struct {
		what   string
		x, y   int
		colour kit.Colour
	}{
		{"the figure's brow", 200, 110, kit.Leaf},
		{"the bar of an upright T", 180, 17, kit.Paper},
		{"beside its foot", 180, 80, kit.Ink},
	} {
		got, _ := color.RGBAModel.Convert(picture.At(want.x, want.y)).(color.RGBA)
		if rgb := uint32(got.R)<<16 | uint32(got.G)<<8 | uint32(got.B); rgb != want.colour.RGB {
			t.Errorf("%s is %06x, not %06x", want.what, rgb, want.colour.RGB)
		}
	}
}
