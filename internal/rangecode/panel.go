package rangecode

// The shape of a Panel.
const (
	// Guesses is how many guesses a Panel takes for each value.
	Guesses = 10
	// Contexts is how many contexts it tells apart.
	Contexts = 4
	// Fraction is how many binary places a guess has.
	Fraction = 2

	distances = 8
	records   = 6
	inputs    = Guesses + 1
)

// A Panel codes a series of integers from several guesses at each. It spells the
// difference from the guess that has been best of late. For each question it asks
// what the answer has been when each guess lay as it does now and had as good a
// record, and mixes those chances by weights that it learns. The zero Panel is ready.
type Panel struct {
	answers [Guesses][kinds][records][2 * distances]Bit
	plain   [Contexts][kinds][records]Bit
	weights [Contexts][kinds][inputs]int32 // less an even share, out of 65,536
	// Running means of the lengths of each guess's errors, in sixteenths.
	recent, steady [Guesses]int

	offsets       [Guesses]int64
	best, context int
}

// Code writes or reads an integer within an eighth of [MostInt] of zero. Any guesses
// will do. It also returns how surprising the value was, which suits as the context
// of a related series.
func (p *Panel) Code(c *Coder, v int64, guesses *[Guesses]int64, context int) (value int64, surprise int) {
	const most = MostInt / 8 << Fraction
	p.best, p.context = 0, context
	for i, record := range p.steady {
		if record < p.steady[p.best] {
			p.best = i
		}
	}
	base := (min(max(guesses[p.best], -most), most) + 1<<Fraction/2) >> Fraction
	for i, guess := range guesses {
		p.offsets[i] = min(max(guess, -most), most) - base<<Fraction
	}
	miss := spell(c, p, v-base)
	for i, offset := range p.offsets {
		length := 16 * lengthOf((miss<<Fraction-offset)/2)
		p.recent[i] = (p.recent[i] + 2*length) / 3
		p.steady[i] = (7*p.steady[i] + 4*length) / 8
	}
	return base + miss, min((lengthOf(miss)+1)/2, Contexts-1)
}

func (p *Panel) ask(c *Coder, kind int, edge int64, rising, answer bool) bool {
	var witnesses [inputs]*Bit
	for i, offset := range p.offsets {
		beyond := offset - edge<<(Fraction-1)
		if !rising {
			beyond = -beyond
		}
		distance := min(lengthOf(beyond), distances-1)
		if beyond < 0 && kind != isZero {
			distance += distances
		}
		witnesses[i] = &p.answers[i][kind][p.record(i)][distance]
	}
	witnesses[Guesses] = &p.plain[p.context][kind][p.record(p.best)]
	return mix(c, &witnesses, &p.weights[p.context][kind], answer)
}

func (p *Panel) record(guess int) int { return min((p.recent[guess]+10)/16, records-1) }
