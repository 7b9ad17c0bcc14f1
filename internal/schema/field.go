package schema

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
)

// mostSteps bounds a float, so that a float64 tells each of its steps from the next.
const mostSteps = 1 << 48

// A Field is one leaf of a type, which travels as one integer.
type Field struct {
	// Path is as in Go: "Pos.X" or "Slots[2].Count". A lone number has none.
	Path string
	// Kind is that on the wire: an int is an Int64, and a uint a Uint64.
	Kind reflect.Kind
	// Step is what one unit of the integer is worth; 1 for all but floats.
	Step  float64
	Blend Blend
	// Min and Max bound the integer. A Uint64 with no limits in its tag travels as
	// its bits, and so has those of an Int64.
	Min, Max int64
	// Host is set if only the host may see it.
	Host bool

	offset uintptr
	// stored is the kind in this machine's memory.
	stored reflect.Kind
	// A float is its integer * times / over. Dividing by 1000, unlike multiplying by
	// 0.001, gives back the very number that the game wrote as 0.3.
	times, over float64
	// least and most are a float's Min and Max, converted once.
	least, most float64
}

func isFloat(kind reflect.Kind) bool { return kind == reflect.Float32 || kind == reflect.Float64 }

func newField(of reflect.Type, tag tag) (f Field, problem string) {
	f = Field{Kind: of.Kind(), stored: of.Kind(), Step: 1, Host: tag.host}
	narrow := strconv.IntSize == 32
	switch {
	case f.Kind == reflect.Int && narrow:
		f.Kind, f.stored = reflect.Int64, reflect.Int32
	case f.Kind == reflect.Int:
		f.Kind, f.stored = reflect.Int64, reflect.Int64
	case f.Kind == reflect.Uint && narrow:
		f.Kind, f.stored = reflect.Uint64, reflect.Uint32
	case f.Kind == reflect.Uint:
		f.Kind, f.stored = reflect.Uint64, reflect.Uint64
	}
	switch f.Kind {
	case reflect.Bool:
		f.Max = 1
	case reflect.Int8, reflect.Int16, reflect.Int32:
		f.Min, f.Max = -1<<(of.Bits()-1), 1<<(of.Bits()-1)-1
		problem = f.limitInteger(tag)
	case reflect.Uint8, reflect.Uint16, reflect.Uint32:
		f.Max = 1<<of.Bits() - 1
		problem = f.limitInteger(tag)
	case reflect.Int64, reflect.Uint64:
		f.Min, f.Max = math.MinInt64, math.MaxInt64
		if f.Kind == reflect.Uint64 && tag.min+tag.max != "" {
			f.Min = 0
		}
		problem = f.limitInteger(tag)
	case reflect.Float32, reflect.Float64:
		problem = f.limitFloat(tag)
	default:
		return f, fmt.Sprintf("is of type %s, which cannot be sent; %s%s", of, insteadOf(of.Kind()), orLeaveOut)
	}
	switch {
	case problem != "":
	case f.Min > f.Max:
		problem = "has no value between its min and its max; widen them"
	case tag.blend == "rotation" && !tag.inRotation:
		problem = "has blend=rotation, which is for a struct of X, Y, Z and W; for radians, use blend=angle"
	case isFloat(f.Kind) && tag.blend != "":
		f.Blend = Blend(slices.Index(blendNames[:], tag.blend))
	case isFloat(f.Kind), tag.blend == "line" && f.Kind != reflect.Bool:
		f.Blend = Line
	}
	return f, problem
}

func insteadOf(kind reflect.Kind) string {
	switch kind {
	case reflect.Slice, reflect.Map:
		return "use an array of fixed length"
	case reflect.String:
		return "use a number that stands for the text"
	case reflect.Pointer, reflect.Interface:
		return "hold the value itself, or an id"
	}
	return "use bools, integers, floats, arrays and structs"
}

func (f *Field) limitInteger(tag tag) (problem string) {
	least, most := f.Min, f.Max
	for i, text := range [...]string{tag.min, tag.max} {
		if text == "" {
			continue
		}
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil || n < least || n > most {
			return fmt.Sprintf("has the limit %s; give it a whole number from %d to %d", text, least, most)
		}
		*[...]*int64{&f.Min, &f.Max}[i] = n
	}
	return ""
}

func (f *Field) limitFloat(tag tag) (problem string) {
	if f.Step = tag.step; f.Step == 0 {
		f.Step = defaultStep
	}
	f.times, f.over = f.Step, 1
	if whole := math.Round(1 / f.Step); math.Abs(whole*f.Step-1) < 1e-15 {
		f.times, f.over = 1, whole
	}
	f.Min = f.floatLimit(tag.min, -1)
	f.Max = f.floatLimit(tag.max, 1)
	f.least, f.most = float64(f.Min), float64(f.Max)
	if max(f.Min, -f.Max) > mostSteps {
		return fmt.Sprintf("has a limit beyond %g; use a larger step", f.float(mostSteps))
	}
	return ""
}

// floatLimit is the outermost integer on one side that is within a limit, and that
// the field can hold.
func (f *Field) floatLimit(text string, side float64) int64 {
	const slack = 1e-6 // of a step, for limits such as 0.07 that a float64 misses
	steps := float64(mostSteps)
	if limit, err := strconv.ParseFloat(text, 64); err == nil {
		steps = max(min(math.Floor(side*limit*f.over/f.times+slack), mostSteps), -2*mostSteps)
	}
	if f.Kind == reflect.Float32 {
		held := float32(f.float(int64(steps)))
		if f.steps(float64(held)) > steps {
			held = math.Nextafter32(held, -math.MaxFloat32)
		}
		steps = f.steps(float64(held))
	}
	return int64(side * steps)
}

func (f *Field) float(n int64) float64 { return float64(n) * f.times / f.over }

func (f *Field) steps(v float64) float64 { return math.RoundToEven(v * f.over / f.times) }

// Clamp is the integer within the field's limits that is nearest to n.
func (f *Field) Clamp(n int64) int64 { return min(max(n, f.Min), f.Max) }
