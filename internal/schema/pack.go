package schema

import (
	"fmt"
	"math"
	"reflect"
	"unsafe"
)

// Pack writes the value's integers to out. A number beyond its limits is clamped,
// and NaN counts as zero; [Type.Check] finds both.
func (t *Type) Pack(p unsafe.Pointer, out []int64) {
	out = out[:len(t.Fields)]
	for i := range t.Fields {
		out[i], _ = t.Fields[i].load(p)
	}
}

// Unpack sets the value from any integers, each clamped to its field's limits.
func (t *Type) Unpack(in []int64, p unsafe.Pointer) {
	in = in[:len(t.Fields)]
	for i := range t.Fields {
		f := &t.Fields[i]
		f.store(p, f.Clamp(in[i]))
	}
}

// Round makes the value what Pack and Unpack would. It packs to the same integers
// before and after.
func (t *Type) Round(p unsafe.Pointer) {
	for i := range t.Fields {
		f := &t.Fields[i]
		n, _ := f.load(p)
		f.store(p, n)
	}
}

// PackRounded is Pack and Round in one pass. A host does it to every entity in every tick.
func (t *Type) PackRounded(p unsafe.Pointer, out []int64) {
	fields := t.Fields
	out = out[:len(fields)]
	for i := range fields {
		f := &fields[i]
		if f.stored == reflect.Float64 && f.times == 1 {
			at := (*float64)(unsafe.Add(p, f.offset))
			if steps := math.RoundToEven(*at * f.over); steps >= f.least && steps <= f.most {
				out[i] = int64(steps)
				*at = float64(out[i]) / f.over
				continue
			}
		}
		out[i], _ = f.load(p)
		f.store(p, out[i])
	}
}

// Pack returns this one field's integer in a value of its type.
func (f *Field) Pack(p unsafe.Pointer) int64 {
	n, _ := f.load(p)
	return n
}

// Check names the first field that is NaN, infinite or beyond its limits.
func (t *Type) Check(p unsafe.Pointer) error {
	for i := range t.Fields {
		f := &t.Fields[i]
		if _, fits := f.load(p); !fits {
			return t.refuse(f.Path, fmt.Sprintf("is %v, but must be from %s to %s", f.held(p), f.Format(f.Min), f.Format(f.Max)))
		}
	}
	return nil
}

// held is the number in memory, as it is.
func (f *Field) held(p unsafe.Pointer) any {
	at := unsafe.Add(p, f.offset)
	switch f.stored {
	case reflect.Float32:
		return *(*float32)(at)
	case reflect.Float64:
		return *(*float64)(at)
	case reflect.Uint64:
		return *(*uint64)(at)
	}
	return f.integer(at)
}

// load returns the field's integer, and whether it needed no clamping.
func (f *Field) load(p unsafe.Pointer) (n int64, fits bool) {
	at := unsafe.Add(p, f.offset)
	var steps float64
	switch f.stored {
	case reflect.Float64:
		steps = f.steps(*(*float64)(at))
	case reflect.Float32:
		steps = f.steps(float64(*(*float32)(at)))
	default:
		n = f.integer(at)
		if n < 0 && f.Min >= 0 && f.stored == reflect.Uint64 {
			return f.Max, false
		}
		return f.Clamp(n), n >= f.Min && n <= f.Max
	}
	switch {
	case steps >= f.least && steps <= f.most:
		return int64(steps), true
	case steps > f.most:
		return f.Max, false
	case steps < f.least:
		return f.Min, false
	}
	return f.Clamp(0), false
}

func (f *Field) integer(at unsafe.Pointer) int64 {
	switch f.stored {
	case reflect.Bool, reflect.Uint8:
		return int64(*(*uint8)(at))
	case reflect.Int8:
		return int64(*(*int8)(at))
	case reflect.Uint16:
		return int64(*(*uint16)(at))
	case reflect.Int16:
		return int64(*(*int16)(at))
	case reflect.Uint32:
		return int64(*(*uint32)(at))
	case reflect.Int32:
		return int64(*(*int32)(at))
	}
	return *(*int64)(at)
}

// store takes an integer that is within the field's limits.
func (f *Field) store(p unsafe.Pointer, n int64) {
	at := unsafe.Add(p, f.offset)
	// An int or a uint on a 32-bit machine holds less than the wire does, hence the
	// bounds on those two.
	switch f.stored {
	case reflect.Float64:
		*(*float64)(at) = f.float(n)
	case reflect.Float32:
		*(*float32)(at) = float32(f.float(n))
	case reflect.Bool, reflect.Int8, reflect.Uint8:
		*(*uint8)(at) = uint8(n)
	case reflect.Int16, reflect.Uint16:
		*(*uint16)(at) = uint16(n)
	case reflect.Int32:
		*(*int32)(at) = int32(min(max(n, math.MinInt32), math.MaxInt32))
	case reflect.Uint32:
		*(*uint32)(at) = uint32(min(uint64(n), math.MaxUint32))
	default:
		*(*int64)(at) = n
	}
}
