package snapshot

// A partReader reads the lists of one part into its record.
type partReader struct {
	numberReader
	cursor
	kinds   []Kind
	record  *record
	reach   reach
	vouched []vouched
}

// vouched is an entity that a part speaks for.
type vouched struct {
	id   ID
	row  []int64
	bits int
}

// read reports whether the body of a part is sound.
func (r *partReader) read(base *baseline, record *record, body []byte) bool {
	r.numberReader = numberReader{reader: newReader(body), odds: &base.odds, symbols: record.symbols}
	clear(r.vouched) // its rows would keep their records alive
	r.record, r.vouched = record, r.vouched[:0]
	for list := 0; list <= maxLists; list++ {
		r.cursor = cursor{base: base, gone: list == 0}
		if !r.list() {
			return false
		}
		if r.plain(1) == 0 {
			record.symbols = r.symbols
			return r.sound()
		}
	}
	return false
}

func (r *partReader) list() bool {
	for !r.broken && len(r.vouched)+len(r.record.gone) <= MaxEntities && len(r.record.rows) <= MaxNumbers {
		start, left := r.bits(), uint64(len(r.base.known)-r.at)
		var row []int64
		switch step := r.number(r.context()); {
		case step == stepEnd:
			return true
		case step == stepNew:
			if !r.newEntity() {
				return false
			}
			if !r.gone {
				row = r.newFields(r.last)
			}
		case step > stepEnd || left == 0:
			return false
		case step == stepSkip || step == stepJump:
			n := uint64(1)
			if step == stepJump {
				n = r.number(jumpLength)
			}
			if n == 0 || n > left {
				return false
			}
			r.pass(int(n))
			continue
		case r.gone:
			r.broken = r.broken || step != stepStill
			r.pass(1)
		default:
			row = r.changes(&r.base.known[r.at], step)
			r.pass(1)
		}
		if r.gone {
			r.record.gone = append(r.record.gone, r.last)
		} else {
			r.vouched = append(r.vouched, vouched{r.last, row, r.bits() - start})
		}
	}
	return false
}

// newEntity reads an ID, and reports whether it is of a kind and in its place.
func (r *partReader) newEntity() bool {
	high := r.number(idHigh)
	id := r.number(idLow)
	if high == 0 {
		id += r.last + 1
	} else {
		id += (r.last>>idLowBits + high) << idLowBits
	}
	inPlace := id > r.last && (r.at == len(r.base.known) || id < r.base.known[r.at].id)
	r.last, r.wasNew = id, true
	return inPlace && KindOf(id) >= 0 && KindOf(id) < len(r.kinds)
}

func (r *partReader) newFields(id ID) []int64 {
	like, kind, record := r.likeness(id, r.record), r.kinds[KindOf(id)], r.record
	r.newID, r.newRow = id, len(record.rows)
	for field := range kind.Width {
		v := unzigzag(r.number(newFieldContext(id, field)))
		if like != nil {
			v += like[field]
		}
		r.broken = r.broken || v != 0 && kind.hides(field)
		record.rows = append(record.rows, v)
	}
	record.ids = append(record.ids, id)
	return record.rows[r.newRow:]
}

func (r *partReader) changes(k *known, step uint64) []int64 {
	if step == stepStill && len(k.tracks) == 0 {
		return k.row
	}
	record := r.record
	record.ids, record.rows = append(record.ids, k.id), append(record.rows, k.row...)
	row := record.rows[len(record.rows)-len(k.row):]
	if step == stepStill {
		return row
	}
	r.reach.set(record.tick-k.tick, k.stride)
	var m mood
	for i := range k.tracks {
		t := &k.tracks[i]
		change, miss := t.guess(&r.reach)
		n := r.number(m.context(miss))
		row[t.field] += change + unzigzag(n)
		m = m.after(miss, n)
	}
	if step == stepWoken {
		r.wokenFields(r.kinds[KindOf(k.id)], row)
	}
	return row
}

func (r *partReader) wokenFields(kind Kind, row []int64) {
	for field := -1; ; {
		n := r.number(wokenField)
		if n == 0 {
			return
		}
		if n >= uint64(len(row)-field) || kind.hides(field+int(n)) {
			r.broken = true
			return
		}
		field += int(n)
		row[field] += unzigzag(r.number(wokenValue))
	}
}
