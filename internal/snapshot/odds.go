package snapshot

// A context is a sort of number, with odds of its own.
type context uint8

const (
	// The steps of a list, by what stands at its cursor.
	atMover context = iota
	atResting
	afterNew
	inGone
	// The numbers that follow a step.
	jumpLength
	idHigh
	idLow
	wokenField
	wokenValue
	// newField is the first of the contexts for the fields of new entities.
	newField
	// trackedField is the first of those for tracked fields, by level and mood.
	trackedField = newField + newFields

	newFields = 32
	contexts  = int(trackedField) + levels*moods
)

// A symbol is a class in a context: context*classes + class.
type symbol uint16

// The odds say how likely each symbol is. They are learned from acknowledged
// parts, so they stand still while a part is coded, and cost it one look-up.
type odds struct {
	shares   [contexts][classes + 1]uint16 // running sums, up to 1<<shareBits
	counts   [contexts * classes]uint16
	learned  int // symbols since the last review
	interval int // symbols between reviews
}

const (
	firstInterval = 32
	lastInterval  = 1 << 14
	memory        = 1 << 12 // a context that has counted more forgets half
	priorWeight   = 24      // how many symbols the first odds count for
)

func (o *odds) learn(symbols []symbol) {
	for len(symbols) > 0 {
		n := min(len(symbols), o.interval-o.learned)
		for _, s := range symbols[:n] {
			o.counts[s]++
		}
		symbols = symbols[n:]
		if o.learned += n; o.learned == o.interval {
			o.learned, o.interval = 0, min(o.interval+o.interval/2, lastInterval)
			o.review()
		}
	}
}

func (o *odds) review() {
	for in := range contexts {
		counts, total := (*[classes]uint16)(o.counts[in*classes:]), 0
		for _, n := range counts {
			total += int(n)
		}
		if total == 0 {
			continue
		}
		var weights [classes]uint64
		prior := &firstOdds.shares[in]
		for class, n := range counts {
			weights[class] = uint64(n)<<shareBits + priorWeight*uint64(prior[class+1]-prior[class])
			if total > memory {
				counts[class] = n / 2
			}
		}
		o.apportion(context(in), &weights)
	}
}

// apportion gives each class one share, and the rest by weight.
func (o *odds) apportion(in context, weights *[classes]uint64) {
	var total, sum uint64
	for _, w := range weights {
		total += w
	}
	scale := (1<<shareBits - classes) << 40 / total
	for class, w := range weights {
		o.shares[in][class] = uint16(sum*scale>>40) + uint16(class)
		sum += w
	}
	o.shares[in][classes] = 1 << shareBits
}

// firstOdds are those of a baseline that has learned nothing.
var firstOdds = func() *odds {
	o := &odds{interval: firstInterval}
	for in := range context(contexts) {
		var weights [classes]uint64
		switch {
		case in == atResting:
			weights = [classes]uint64{stepStill: 400, stepWoken: 40, stepMoved: 1, stepSkip: 10, stepJump: 4, stepNew: 10, stepEnd: 10}
		case in <= inGone:
			weights = [classes]uint64{stepStill: 8, stepWoken: 8, stepMoved: 8, stepSkip: 8, stepJump: 4, stepNew: 8, stepEnd: 8}
		case in < trackedField:
			for class := range weights {
				weights[class] = 1
			}
			weights[0] = classes / 2
		default:
			// A bell with long tails, as wide as the level says.
			level := int(in-trackedField) / moods
			width := uint64(2+level%2) << (level / 2)
			for class := range weights {
				far := min(classStart[class]*4*16/width, 1<<20)
				weights[class] = 1<<(36+classBits[class])/width/(256+far*far) + 1
			}
		}
		o.apportion(in, &weights)
	}
	return o
}()
