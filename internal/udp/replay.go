package udp

// A replayWindow remembers which of the latest packet numbers have arrived. It
// keeps copies out, and acks are read from it.
type replayWindow struct {
	// next is one more than the largest number seen.
	next uint64
	// words is a ring of bits. The spare word lets it be cleared a word at a time.
	words [replayWords]uint64
}

const replayWords = replayWindowSize/64 + 1

// isNew reports whether number is known not to have arrived before.
func (w *replayWindow) isNew(number uint64) bool {
	if number >= w.next {
		return true
	}
	return w.next-number <= replayWindowSize && w.words[number/64%replayWords]>>(number%64)&1 == 0
}

// add records a number that isNew.
func (w *replayWindow) add(number uint64) {
	if number >= w.next {
		unused := (w.next + 63) / 64
		for i := unused; i <= number/64 && i < unused+replayWords; i++ {
			w.words[i%replayWords] = 0
		}
		w.next = number + 1
	}
	w.words[number/64%replayWords] |= 1 << (number % 64)
}

// bitsFrom returns the bits of number and the 63 after it, lowest first. Those
// outside the window mean nothing.
func (w *replayWindow) bitsFrom(number uint64) uint64 {
	word, shift := number/64, number%64
	return w.words[word%replayWords]>>shift | w.words[(word+1)%replayWords]<<(64-shift)
}
