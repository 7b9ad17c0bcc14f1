package rangecode

import "math/bits"

// MostInt bounds the size of the integers that can be coded.
const MostInt = 1<<mostLength - 1

const mostLength = 48

// The questions that spell an integer. A question has a kind, and those about its
// length or its digits have one kind for each of the first few places.
const (
	isZero = iota
	isNegative
	isLonger
	isDigit = isLonger + lengthKinds
	kinds   = isDigit + digitKinds

	lengthKinds = 12
	digitKinds  = 4
)

// An oracle codes the answer to one question. The question parts the integers at
// edge, in halves of a unit; rising says that yes means the greater ones.
type oracle interface {
	ask(c *Coder, kind int, edge int64, rising, answer bool) bool
}

// spell codes whether v is zero, its sign, its length in unary, and its digits.
func spell(c *Coder, o oracle, v int64) int64 {
	if o.ask(c, isZero, 0, true, v == 0) {
		return 0
	}
	sign := int64(1)
	if o.ask(c, isNegative, 0, false, v < 0) {
		sign = -1
	}
	reaches := func(kind int, least int64) bool {
		return o.ask(c, kind, sign*(2*least-1), sign > 0, sign*v >= least)
	}
	length := 1
	for length < mostLength && reaches(isLonger+min(length, lengthKinds)-1, 1<<length) {
		length++
	}
	size := int64(1) << (length - 1)
	for place := length - 2; place >= 0; place-- {
		if reaches(isDigit+min(place, digitKinds-1), size|1<<place) {
			size |= 1 << place
		}
	}
	return sign * size
}

// An Int learns the sizes of a series of signed integers. The zero Int is ready.
type Int struct{ answers [kinds][mostLength + 2]Bit }

// Code writes or reads an integer within [MostInt] of zero.
func (m *Int) Code(c *Coder, v int64) int64 { return spell(c, m, v) }

func (m *Int) ask(c *Coder, kind int, edge int64, _, answer bool) bool {
	return m.answers[kind][lengthOf(edge)].Code(c, answer)
}

func lengthOf(v int64) int { return bits.Len64(uint64(max(v, -v))) }
