package authority

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/schema"
	"github.com/tandem/tandem/motion"
)

// A kind is one type of entity. It turns values into rows and back.
type kind struct {
	index  int
	layout *schema.Type
	fresh  func() unsafe.Pointer
	// entityAt is the offset of the embedded Entity.
	entityAt uintptr
	// size is that of the game's struct.
	size int
	// width is the length of a row, and the rest are places in one.
	width  int
	place  []int
	hidden []bool
	// steps is the precision of its place.
	steps motion.Vec3
	interest
}

// An interest is who gets the entities of a kind.
type interest struct {
	reach    float64
	zone     func(unsafe.Pointer) string
	sees     func(unsafe.Pointer, tandem.PlayerID) bool
	priority float32
}

// narrows reports whether some peers may not get some entities.
func (i *interest) narrows() bool { return i.reach > 0 || i.zone != nil || i.sees != nil }

func newKind(of reflect.Type, declared interest) (*kind, error) {
	k := &kind{interest: declared}
	var embeds bool
	if k.entityAt, embeds = offsetOfEntity(of); !embeds {
		return nil, fault.New(fault.BadRequest, "%v is no entity; make it a struct that embeds authority.Entity", of)
	}
	var err error
	if k.layout, err = layoutOf(of, mostEntityFields); err != nil {
		return nil, err
	}
	k.width, k.hidden = headerFields+len(k.layout.Fields), make([]bool, headerFields)
	for _, f := range k.layout.Fields {
		k.hidden = append(k.hidden, f.Host)
	}
	k.findPlace()
	switch {
	case !(k.reach >= 0) || !(k.priority > 0) || math.IsInf(float64(k.priority), 0):
		return nil, fault.New(fault.BadRequest, "the Kind of %v has a Range of %v and a Priority of %v, but neither may be negative", of, k.reach, k.priority)
	case k.reach > 0 && k.place == nil:
		return nil, fault.New(fault.BadRequest, "the Kind of %v has a Range, so that type needs a field named Pos or Position", of)
	}
	return k, nil
}

func offsetOfEntity(of reflect.Type) (offset uintptr, embeds bool) {
	if of.Kind() != reflect.Struct {
		return 0, false
	}
	for i := range of.NumField() {
		if f := of.Field(i); f.Anonymous && f.Type == reflect.TypeFor[Entity]() {
			return f.Offset, true
		} else if offset, embeds := offsetOfEntity(f.Type); f.Anonymous && embeds {
			return f.Offset + offset, true
		}
	}
	return 0, false
}

// findPlace takes the first field named Pos or Position, at any depth, if it has up to three numbers.
func (k *kind) findPlace() {
	var owner string
	for i, f := range k.layout.Fields {
		names := strings.FieldsFunc(f.Path, func(r rune) bool { return r == '.' || r == '[' })
		at := slices.IndexFunc(names, func(name string) bool { return name == "Pos" || name == "Position" })
		if at < 0 {
			continue
		}
		if path := strings.Join(names[:at+1], "."); owner == "" || path == owner {
			owner, k.place = path, append(k.place, headerFields+i)
		}
	}
	if len(k.place) > 3 {
		k.place = nil
	}
	var steps [3]float64
	for axis, at := range k.place {
		steps[axis] = k.field(at).Step
	}
	k.steps = motion.Vec3{X: steps[0], Y: steps[1], Z: steps[2]}
}

func (k *kind) entity(value unsafe.Pointer) *Entity { return (*Entity)(unsafe.Add(value, k.entityAt)) }

func (k *kind) field(at int) *schema.Field { return &k.layout.Fields[at-headerFields] }

// round writes the value's row, and rounds the value to what that says.
func (k *kind) round(value unsafe.Pointer, row []int64) {
	k.entity(value).packHeader(row)
	k.layout.PackRounded(value, row[headerFields:])
}

func (k *kind) unpack(id ID, row []int64, value unsafe.Pointer) {
	*k.entity(value) = headerOf(id, row)
	k.layout.Unpack(row[headerFields:], value)
}

// placeIn is a value's place, rounded as its row would be.
func (k *kind) placeIn(value unsafe.Pointer, m *mixer) motion.Vec3 {
	for _, at := range k.place {
		m.row[at] = k.field(at).Pack(value)
	}
	return k.placeOf(m.row[:])
}

func (k *kind) placeOf(row []int64) (place motion.Vec3) {
	switch len(k.place) {
	case 3:
		place.Z = float64(row[k.place[2]]) * k.steps.Z
		fallthrough
	case 2:
		place.Y = float64(row[k.place[1]]) * k.steps.Y
		fallthrough
	case 1:
		place.X = float64(row[k.place[0]]) * k.steps.X
	}
	return place
}
