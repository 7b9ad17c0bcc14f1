package boards

import (
	"iter"
	"slices"
)

// longestRun keeps both the move within a run and the sum over runs to about a
// microsecond, up to a million scores.
const longestRun = 1024

// A ladder is scores in order, cut into runs: a B-tree with two levels.
type ladder struct {
	compare func(a, b *score) int
	// No run is empty.
	runs [][]*score
}

// find returns where s is or would be. There must be a run.
func (l *ladder) find(s *score) (run, place int) {
	run, _ = slices.BinarySearchFunc(l.runs[:len(l.runs)-1], s, func(run []*score, s *score) int { return l.compare(run[len(run)-1], s) })
	place, _ = slices.BinarySearchFunc(l.runs[run], s, l.compare)
	return run, place
}

func (l *ladder) insert(s *score) {
	if len(l.runs) == 0 {
		l.runs = [][]*score{{s}}
		return
	}
	i, place := l.find(s)
	run := slices.Insert(l.runs[i], place, s)
	if l.runs[i] = run; len(run) > longestRun {
		l.runs = slices.Replace(l.runs, i, i+1, slices.Clone(run[:len(run)/2]), slices.Clone(run[len(run)/2:]))
	}
}

// remove takes a score that is there.
func (l *ladder) remove(s *score) {
	i, place := l.find(s)
	l.runs[i] = slices.Delete(l.runs[i], place, place+1)
	if len(l.runs[i]) == 0 {
		l.runs = slices.Delete(l.runs, i, i+1)
	} else {
		l.joinIfShort(i)
	}
	l.joinIfShort(i - 1)
}

// joinIfShort keeps the runs few when scores move away from a part of the ladder.
func (l *ladder) joinIfShort(i int) {
	if i >= 0 && i+1 < len(l.runs) && len(l.runs[i])+len(l.runs[i+1]) <= longestRun/2 {
		l.runs = slices.Replace(l.runs, i, i+2, slices.Concat(l.runs[i], l.runs[i+1]))
	}
}

// ahead counts the scores that come before s, which need not be there.
func (l *ladder) ahead(s *score) int {
	if len(l.runs) == 0 {
		return 0
	}
	i, count := l.find(s)
	for _, run := range l.runs[:i] {
		count += len(run)
	}
	return count
}

// from yields all but the first offset scores.
func (l *ladder) from(offset int) iter.Seq[*score] {
	return func(yield func(*score) bool) {
		skip := offset
		for _, run := range l.runs {
			skipped := min(skip, len(run))
			skip -= skipped
			for _, s := range run[skipped:] {
				if !yield(s) {
					return
				}
			}
		}
	}
}
