package snapshot

// A partWriter codes the lists of one part, and fills in its record.
type partWriter struct {
	numberWriter
	cursor
	record *record
	reach  reach
}

// A mark is a point between two entities that a partWriter can go back to, in
// order to end the part there.
type mark struct {
	low, span                 uint64
	words, symbols, ids, rows int
	at                        int
	wasNew                    bool
}

func (w *partWriter) mark(m *mark) {
	m.low, m.span, m.words, m.symbols = w.low, w.span, len(w.words), len(w.symbols)
	m.ids, m.rows, m.at, m.wasNew = len(w.record.ids), len(w.record.rows), w.at, w.wasNew
}

func (w *partWriter) backTo(m *mark) {
	w.low, w.span, w.words, w.symbols = m.low, m.span, w.words[:m.words], w.symbols[:m.symbols]
	w.record.ids, w.record.rows, w.at, w.wasNew = w.record.ids[:m.ids], w.record.rows[:m.rows], m.at, m.wasNew
}

// begin starts a part, with the list of what is gone.
func (w *partWriter) begin(base *baseline, r *record) {
	w.reset()
	w.odds, w.symbols, w.record, w.cursor = &base.odds, r.symbols, r, cursor{base: base, gone: true}
}

func (w *partWriter) nextList() {
	w.step(stepEnd)
	w.plain(1, 1)
	w.cursor = cursor{base: w.base}
}

func (w *partWriter) end(b []byte) []byte {
	w.step(stepEnd)
	w.plain(0, 1)
	w.record.symbols = w.symbols
	return w.finish(b)
}

func (w *partWriter) step(step uint64) { w.number(w.context(), step) }

func (w *partWriter) moveTo(at int) {
	if n := at - w.at; n > maxSkips {
		w.step(stepJump)
		w.number(jumpLength, uint64(n))
		w.pass(n)
	}
	for w.at < at {
		w.step(stepSkip)
		w.pass(1)
	}
}

func (w *partWriter) newEntity(id ID) {
	w.step(stepNew)
	high, low := id>>idLowBits-w.last>>idLowBits, id%(1<<idLowBits)
	if high == 0 {
		low = id - w.last - 1
	}
	w.number(idHigh, high)
	w.number(idLow, low)
	w.last, w.wasNew = id, true
}

func (w *partWriter) goneEntity(id ID) {
	at, found := w.base.seek(w.at, id)
	w.moveTo(at)
	if found {
		w.step(stepStill)
		w.pass(1)
	} else {
		w.newEntity(id)
	}
	w.record.gone = append(w.record.gone, id)
}

// entity writes the entity of a plan, whose row has no hidden values.
func (w *partWriter) entity(id ID, row []int64, p *plan) {
	if int(p.at) != w.at {
		w.moveTo(int(p.at))
	}
	if !p.known {
		w.newEntity(id)
		w.newFields(id, row)
	} else {
		k := &w.base.known[w.at]
		// With one track, its own error says as cheaply that nothing changed.
		if p.still && len(k.tracks) != 1 {
			w.step(stepStill)
		} else {
			w.changes(k, row)
		}
		if w.pass(1); p.still && len(k.tracks) == 0 {
			return
		}
	}
	w.record.ids, w.record.rows = append(w.record.ids, id), append(w.record.rows, row...)
}

func (w *partWriter) newFields(id ID, row []int64) {
	like := w.likeness(id, w.record)
	for field, v := range row {
		if like != nil {
			v -= like[field]
		}
		w.number(newFieldContext(id, field), zigzag(v))
	}
	w.newID, w.newRow = id, len(w.record.rows)
}

func (w *partWriter) changes(k *known, row []int64) {
	old, woken := k.row[:len(row)], 0
	for field, v := range row {
		woken += differs(v, old[field])
	}
	for i := range k.tracks {
		field := k.tracks[i].field
		woken -= differs(row[field], old[field])
	}
	if woken == 0 {
		w.step(stepMoved)
	} else {
		w.step(stepWoken)
	}
	w.reach.set(w.record.tick-k.tick, k.stride)
	var m mood
	for i := range k.tracks {
		t := &k.tracks[i]
		change, miss := t.guess(&w.reach)
		n := zigzag(row[t.field] - old[t.field] - change)
		w.number(m.context(miss), n)
		m = m.after(miss, n)
	}
	if woken > 0 {
		w.wokenFields(k, row)
	}
}

// wokenFields writes the changed fields that have no track, each as its distance
// from the one before and its change, and then a zero.
func (w *partWriter) wokenFields(k *known, row []int64) {
	tracks, last := k.tracks, -1
	for field, v := range row {
		if len(tracks) > 0 && int(tracks[0].field) == field {
			tracks = tracks[1:]
		} else if v != k.row[field] {
			w.number(wokenField, uint64(field-last))
			w.number(wokenValue, zigzag(v-k.row[field]))
			last = field
		}
	}
	w.number(wokenField, 0)
}

func differs(a, b int64) int {
	if a != b {
		return 1
	}
	return 0
}
