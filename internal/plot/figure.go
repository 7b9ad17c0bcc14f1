// Package plot draws line charts as small SVG files.
package plot

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"unicode/utf8"
)

// The layout, in pixels.
const (
	figureWidth = 880
	margin      = 16
	headHeight  = 62
	// letterWidth is a generous mean for text of the usual size, whatever the font.
	letterWidth = 6.7
	// longestTitle, in letters, fits the width.
	longestTitle = 100
)

const ink, faintInk, gridInk = "#1f2328", "#59636e", "#e9ecef"

// A Figure is rows of panels, under one title and one legend.
type Figure struct {
	Title  string
	Legend []Key
	Rows   []Row
}

// A Key says what a pen stands for.
type Key struct {
	Pen   Pen
	Label string
}

// A Pen is the look of a line.
type Pen struct {
	Colour string
	Width  float64
}

// A Row is panels of equal width.
type Row struct {
	Height float64
	Panels []Panel
}

// WriteSVG draws the figure. It has its own background, so it reads on any page.
func (f Figure) WriteSVG(to io.Writer) error {
	height := float64(headHeight + margin/2)
	for _, row := range f.Rows {
		height += row.Height
	}
	var c canvas
	c.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%g" viewBox="0 0 %[1]d %[2]g" role="img" `+
		`font-family="system-ui,Helvetica,Arial,sans-serif" font-size="12" fill="%s" stroke-linejoin="round" stroke-linecap="round">`, figureWidth, height, ink)
	c.printf(`<title>%s</title>`, escape(f.Title))
	c.printf(`<rect x=".5" y=".5" width="%d" height="%g" rx="6" fill="#fff" stroke="#d1d9e0"/>`, figureWidth-1, height-1)
	title := f.Title
	if letters := []rune(title); len(letters) > longestTitle {
		title = string(letters[:longestTitle-1]) + "…"
	}
	c.text(margin, 27, `font-size="14" font-weight="600"`, title)
	x := float64(margin)
	for _, key := range f.Legend {
		c.printf(`<path d="M%.0f 47h20" %s/>`, x+2, key.Pen.attributes())
		c.text(x+30, 51, "", key.Label)
		x += 46 + letterWidth*float64(utf8.RuneCountInString(key.Label))
	}
	top := float64(headHeight)
	for _, row := range f.Rows {
		width := float64(figureWidth-margin) / float64(len(row.Panels))
		for i, panel := range row.Panels {
			panel.draw(&c, box{margin + float64(i)*width, top, width - margin, row.Height})
		}
		top += row.Height
	}
	c.printf(`</svg>`)
	_, err := c.WriteTo(to)
	return err
}

func (p Pen) attributes() string {
	return fmt.Sprintf(`fill="none" stroke="%s" stroke-width="%g"`, escape(p.Colour), p.Width)
}

type box struct{ left, top, width, height float64 }

type canvas struct{ bytes.Buffer }

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

func (c *canvas) text(x, y float64, attributes, text string) {
	c.printf(`<text x="%.0f" y="%.0f" %s>%s</text>`, x, y, attributes, escape(text))
}

func escape(text string) string {
	var escaped bytes.Buffer
	_ = xml.EscapeText(&escaped, []byte(text)) // a Buffer never fails
	return escaped.String()
}
