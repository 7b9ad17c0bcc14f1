package authority

import (
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/schema"
	"github.com/tandem/tandem/internal/wire"
)

// A description has a line for each thing that peers must agree on. It is in every hand-over, so a
// line is sent as what it has between the start and the end that it shares with the line before.

const ownVersionAdvice = "give each build its own tandem.Options.Version"

func (c *catalogue) describe() {
	c.lines = []string{fmt.Sprintf("%d ticks a second", c.rate)}
	add := func(role string, layout *schema.Type, presses []bool) {
		c.lines = append(c.lines, role+" "+layout.Name)
		for i, field := range strings.Split(layout.Description, "\n")[:len(layout.Fields)] {
			if presses != nil && presses[i] {
				field += " press"
			}
			c.lines = append(c.lines, layout.Name+"."+field)
		}
	}
	add("input", c.input, c.presses)
	for _, k := range c.kinds {
		add("entity", k.layout, nil)
	}
	for _, layout := range c.effects {
		add("effect", layout, nil)
	}

	last := ""
	for _, line := range c.lines {
		start, end, most := 0, 0, min(len(line), len(last))
		for start < most && line[start] == last[start] {
			start++
		}
		for start+end < most && line[len(line)-1-end] == last[len(last)-1-end] {
			end++
		}
		c.description = wire.AppendBytes(wire.AppendUint(wire.AppendUint(c.description, start), end), []byte(line[start:len(line)-end]))
		last = line
	}
	hash := fnv.New32a()
	_, _ = hash.Write(c.description) // a hash takes all
	c.hash = hash.Sum32()
}

// compare is nil if a host's description is this peer's. Otherwise it is a WrongVersion that names
// the first difference, or a BadValue.
func (c *catalogue) compare(description []byte) error {
	const noMore = "nothing more"
	r, last := wire.NewReader(description), ""
	for i := 0; i < len(c.lines) || r.Len() > 0; i++ {
		ours, theirs := noMore, noMore
		if i < len(c.lines) {
			ours = c.lines[i]
		}
		if r.Len() > 0 {
			start := int(r.UintUpTo(uint64(len(last))))
			end := int(r.UintUpTo(uint64(len(last) - start)))
			theirs = last[:start] + string(r.Bytes()) + last[len(last)-end:]
		}
		if r.Err() != nil || len(description) == 0 {
			return fault.New(fault.BadValue, "the host's description of its rules is damaged")
		}
		if last = theirs; ours != theirs {
			return fault.New(fault.WrongVersion, "the host's rules are not this peer's: it has %.200q where this peer has %q; %s", theirs, ours, ownVersionAdvice)
		}
	}
	return nil
}
