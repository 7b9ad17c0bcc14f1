package authority

import (
	"cmp"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/schema"
	"github.com/tandem/tandem/internal/snapshot"
)

// The limits on a game's types.
const (
	mostKinds, mostEffects = 63, 255
	mostEntityFields       = 256
	mostEffectFields       = 24
	mostInputFields        = 60
)

// A catalogue is a game's types, and what else its peers must agree on.
type catalogue struct {
	rate     int
	kinds    []*kind
	kindOf   map[reflect.Type]*kind
	effects  []*schema.Type
	effectOf map[reflect.Type]int
	input    *schema.Type
	// presses marks the input's fields that are a Press.
	presses []bool

	// lines say all that, description is them as they are sent, and hash is of that.
	lines       []string
	description []byte
	hash        uint32
}

func newCatalogue[I any](rules *Rules[I]) (*catalogue, error) {
	c := &catalogue{rate: cmp.Or(rules.TickRate, 60), kindOf: map[reflect.Type]*kind{}, effectOf: map[reflect.Type]int{}}
	switch {
	case rules.Step == nil:
		return nil, fault.New(fault.BadRequest, "the rules have no Step")
	case c.rate < leastTickRate || c.rate > mostTickRate:
		return nil, fault.New(fault.BadRequest, "the rules' TickRate is %d, but must be from %d to %d", c.rate, leastTickRate, mostTickRate)
	}
	var err error
	if c.input, err = layoutOf(reflect.TypeFor[I](), mostInputFields); err != nil {
		return nil, err
	}
	var pressed I
	pressAll(reflect.ValueOf(&pressed).Elem())
	row, zero := make([]int64, len(c.input.Fields)), make([]int64, len(c.input.Fields))
	c.input.Pack(unsafe.Pointer(&pressed), row)
	c.input.Pack(unsafe.Pointer(new(I)), zero)
	for i := range row {
		c.presses = append(c.presses, row[i] != zero[i])
	}
	for _, declared := range rules.Types {
		if declared == nil {
			return nil, fault.New(fault.BadRequest, "one of the rules' Types is nil")
		}
		if err := declared.declare(c); err != nil {
			return nil, err
		}
	}
	c.describe()
	return c, nil
}

func pressAll(v reflect.Value) {
	switch {
	case v.Type() == reflect.TypeFor[Press]() && v.CanSet():
		v.SetBool(true)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			pressAll(v.Field(i))
		}
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			pressAll(v.Index(i))
		}
	}
}

func layoutOf(of reflect.Type, mostFields int) (*schema.Type, error) {
	layout, err := schema.Of(of)
	if err == nil && len(layout.Fields) > mostFields {
		err = fault.New(fault.TooLarge, "%s has %d numbers, but may have %d; split it", layout.Name, len(layout.Fields), mostFields)
	}
	return layout, err
}

func (c *catalogue) addKind(of reflect.Type, declared interest, fresh func() unsafe.Pointer) error {
	switch {
	case c.kindOf[of] != nil:
		return fault.New(fault.BadRequest, "%s is among the rules' Types twice", of)
	case len(c.kinds) == mostKinds:
		return fault.New(fault.LimitReached, "the rules have more than %d kinds of entity", mostKinds)
	}
	k, err := newKind(of, declared)
	if err == nil {
		k.index, k.fresh, k.size = len(c.kinds), fresh, int(of.Size())
		c.kinds, c.kindOf[of] = append(c.kinds, k), k
	}
	return err
}

func (c *catalogue) addEffect(of reflect.Type) error {
	if _, known := c.effectOf[of]; known {
		return fault.New(fault.BadRequest, "%s is among the rules' Types twice", of)
	}
	if len(c.effects) == mostEffects {
		return fault.New(fault.LimitReached, "the rules have more than %d effects", mostEffects)
	}
	layout, err := layoutOf(of, mostEffectFields)
	if err == nil {
		c.effectOf[of], c.effects = len(c.effects), append(c.effects, layout)
	}
	return err
}

func undeclared(of reflect.Type, as string) error {
	return fault.New(fault.BadRequest, "%v is not among the rules' Types; add authority.%s[%v]{}", of, as, of)
}

func (c *catalogue) wireKinds() []snapshot.Kind {
	kinds := make([]snapshot.Kind, len(c.kinds))
	for i, k := range c.kinds {
		if kinds[i].Width = k.width; slices.Contains(k.hidden, true) {
			kinds[i].Hidden = k.hidden
		}
	}
	return kinds
}

// kind is nil for an id that no entity could have.
func (c *catalogue) kind(id ID) *kind {
	if i := id.kind(); i >= 0 && i < len(c.kinds) {
		return c.kinds[i]
	}
	return nil
}

// ticks is a time in ticks, and span a length of time in whole ticks, rounded up.
func (c *catalogue) ticks(d time.Duration) float64 { return d.Seconds() * float64(c.rate) }

func (c *catalogue) span(d time.Duration) int64 {
	return int64((d*time.Duration(c.rate) + time.Second - 1) / time.Second)
}

func (c *catalogue) duration(ticks float64) time.Duration {
	return time.Duration(ticks * float64(time.Second) / float64(c.rate))
}
