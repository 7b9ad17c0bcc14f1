package kit

// Split has draw fill each of so many viewports in the top left of the canvas, with the origin at
// the viewport's corner.
func (c *Canvas) Split(views int, width, height float64, draw func(i int, width, height float64)) {
	columns := 1
	if views > 2 {
		columns = 2
	}
	rows := (views + columns - 1) / columns
	for i := range views {
		w, h := width/float64(columns), height/float64(rows)
		c.Push()
		c.Translate(w*float64(i%columns), h*float64(i/columns))
		c.Clip(0, 0, w, h)
		draw(i, w, h)
		c.Pop()
	}
}
