package udp

import (
	"slices"
	"sort"
)

// A span is the offsets from start up to, but without, end.
type span struct{ start, end uint64 }

// spans is a set of offsets, as sorted spans that do not touch.
type spans []span

// reaching is the index of the first span that ends at or after offset.
func (s spans) reaching(offset uint64) int {
	return sort.Search(len(s), func(i int) bool { return s[i].end >= offset })
}

func (s *spans) add(n span) {
	if n.start >= n.end {
		return
	}
	i := s.reaching(n.start)
	j := i
	for ; j < len(*s) && (*s)[j].start <= n.end; j++ {
		n = span{min(n.start, (*s)[j].start), max(n.end, (*s)[j].end)}
	}
	*s = slices.Replace(*s, i, j, n)
}

func (s *spans) remove(n span) {
	i := s.reaching(n.start + 1)
	j := i
	for j < len(*s) && (*s)[j].start < n.end {
		j++
	}
	if i == j {
		return
	}
	before, after := span{(*s)[i].start, n.start}, span{n.end, (*s)[j-1].end}
	*s = slices.Delete(*s, i, j)
	s.add(before)
	s.add(after)
	if len(*s) == 0 {
		*s = nil
	}
}
