package plot

import (
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"
)

func drawn(t *testing.T, title string, panel Panel) (svg string, texts []string) {
	t.Helper()
	var out strings.Builder
	if err := (Figure{Title: title, Rows: []Row{{300, []Panel{panel}}}}).WriteSVG(&out); err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(out.String()), &parsed); err != nil || strings.Contains(out.String(), "NaN") || strings.Contains(out.String(), "Inf") {
		t.Fatalf("%v in\n%s", err, &out)
	}
	return out.String(), parsed.Texts
}

func TestTextIsNeverMarkup(t *testing.T) {
	const name = `</text><script>"a" & b`
	if _, texts := drawn(t, name+"\x00\xff", Panel{Title: name}); !slices.Contains(texts, name) || !strings.HasPrefix(texts[0], name) {
		t.Errorf("the texts are %q", texts)
	}
}

func TestAnyPointsGetRoundTicks(t *testing.T) {
	for label, panel := range map[string]Panel{
		"0.4":           {Lines: []Line{{Points: []Point{Gap}}}},
		"3.002":         {Lines: []Line{{Points: []Point{{3, 3}, {3, 3}}}}},
		"1000000000000": {Lines: []Line{{Points: []Point{{1e12, 0}, {1e12, 5}}}}},
		"1000":          {Scale: LogY, Lines: []Line{{Points: []Point{{0, 0.1}, Gap, {1, 700}}}}},
	} {
		if _, texts := drawn(t, "", panel); !slices.Contains(texts, label) {
			t.Errorf("no %s among %q", label, texts)
		}
	}
}

func TestAMapKeepsShapesTrue(t *testing.T) {
	v := Panel{Lines: []Line{{Points: []Point{{0, 0}, {100, 1}}}}}.view(box{0, 0, 400, 300}, leastGutter)
	if a, b := v.place(Point{0, 0}), v.place(Point{1, 1}); math.Abs((b.X-a.X)-(a.Y-b.Y)) > 1e-9 || b.X <= a.X {
		t.Errorf("a square runs from %v to %v", a, b)
	}
}

func TestALongLineMakesASmallFile(t *testing.T) {
	var line Line
	for i := range 200_000 {
		line.Points = append(line.Points, Point{math.Sin(float64(i) / 70), math.Sin(float64(i) / 113)})
	}
	if svg, _ := drawn(t, "", Panel{Lines: []Line{line}}); len(svg) > 32<<10 || len(svg) < 8<<10 {
		t.Errorf("it has %d bytes", len(svg))
	}
}
