package api

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/tandem/tandem/motion"
)

// cells holds a body or an input, with each field at the start of its own cell.
type cells [MaxFields]uint64

// A layout says what is in the cells.
type layout []Field

// structure is the Go type that a game would have declared, so its packets are the same.
func (l layout) structure(name string) (reflect.Type, error) {
	if len(l) == 0 || len(l) > MaxFields {
		return nil, badRequest("the %s needs 1 to %d fields, not %d", name, MaxFields, len(l))
	}
	var members []reflect.StructField
	for i, f := range l {
		if f.Type < FieldFloat || f.Type > FieldBool || f.Role < RoleNone || f.Role > RoleTeleport {
			return nil, badRequest("field %d of the %s has the type %d and the role %d; see tandem.h for those that exist", i, name, f.Type, f.Role)
		}
		members = append(members, reflect.StructField{
			Name: fmt.Sprint("Field", i), Tag: f.tag(),
			Type: [...]reflect.Type{reflect.TypeFor[float64](), reflect.TypeFor[int64](), reflect.TypeFor[bool]()}[f.Type],
		})
		if f.Type == FieldBool {
			members = append(members, reflect.StructField{Name: fmt.Sprint("Padding", i), Tag: `net:"-"`, Type: reflect.TypeFor[[7]byte]()})
		}
	}
	return reflect.StructOf(members), nil
}

func (f Field) tag() reflect.StructTag {
	var options []string
	add := func(name string, x float64) { options = append(options, name+"="+strconv.FormatFloat(x, 'f', -1, 64)) }
	if f.Step != 0 {
		add("step", f.Step)
	}
	if f.Least != 0 || f.Most != 0 {
		add("min", f.Least)
		add("max", f.Most)
	}
	return reflect.StructTag(`net:"` + strings.Join(options, ",") + `"`)
}

func (l layout) pack(name string, numbers []float64) (c cells, _ error) {
	if len(numbers) != len(l) {
		return c, badRequest("the rules give the %s %d fields, but this has %d", name, len(l), len(numbers))
	}
	for i, x := range numbers {
		switch {
		case math.IsNaN(x) || math.Abs(x) > 1<<53:
			return c, badValue("field %d of the %s is %v, which cannot be sent", i, name, x)
		case l[i].Type == FieldFloat:
			c[i] = math.Float64bits(x)
		case l[i].Type == FieldInteger:
			c[i] = uint64(int64(math.Round(x)))
		default:
			*(*bool)(unsafe.Pointer(&c[i])) = x != 0
		}
	}
	return c, nil
}

func (l layout) at(c *cells, i int) float64 {
	switch {
	case l[i].Type == FieldFloat:
		return math.Float64frombits(c[i])
	case l[i].Type == FieldInteger:
		return float64(int64(c[i]))
	case c[i] != 0:
		return 1
	}
	return 0
}

func (l layout) unpack(c *cells) []float64 {
	numbers := make([]float64, len(l))
	for i := range l {
		numbers[i] = l.at(c, i)
	}
	return numbers
}

func (l layout) pose(body *cells) motion.Pose {
	var by [RoleTeleport + 1]float64
	for i, f := range l {
		by[f.Role] = l.at(body, i)
	}
	pose := motion.Pose{
		Position:  motion.Vec3{X: by[RoleX], Y: by[RoleY], Z: by[RoleZ]},
		Velocity:  motion.Vec3{X: by[RoleVelocityX], Y: by[RoleVelocityY], Z: by[RoleVelocityZ]},
		Rotation:  motion.Quat{X: by[RoleRotationX], Y: by[RoleRotationY], Z: by[RoleRotationZ], W: by[RoleRotationW]},
		Animation: motion.Animation{ID: int(by[RoleAnimation])}, Teleport: by[RoleTeleport] != 0,
	}
	if by[RoleAngle] != 0 {
		pose.Rotation = motion.Angle(by[RoleAngle])
	}
	return pose
}
