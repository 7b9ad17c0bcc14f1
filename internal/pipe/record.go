package pipe

import (
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/cborjson"
)

// A record is the members of a JSON object, in the order of their adding. Its
// methods work as append does.
type record []byte

func (r record) name(name string) record {
	if len(r) > 0 {
		r = append(r, ',')
	}
	return append(cborjson.AppendString(r, name), ':')
}

func (r record) raw(name string, json []byte) record { return append(r.name(name), json...) }
func (r record) text(name, s string) record          { return cborjson.AppendString(r.name(name), s) }
func (r record) flag(name string, on bool) record    { return strconv.AppendBool(r.name(name), on) }
func (r record) number(name string, n int64) record  { return strconv.AppendInt(r.name(name), n, 10) }
func (r record) float(name string, x float64) record { return cborjson.AppendFloat(r.name(name), x) }
func (r record) record(name string, o record) record { return o.appendTo(r.name(name)) }

func (r record) textIfAny(name, s string) record {
	if s == "" {
		return r
	}
	return r.text(name, s)
}

func (r record) flagIfSet(name string, on bool) record {
	if !on {
		return r
	}
	return r.flag(name, true)
}

func (r record) peer(name string, p tandem.Peer) record     { return r.raw(name, idJSON(p.ID())) }
func (r record) player(name string, p tandem.Player) record { return r.raw(name, idJSON(p.ID())) }
func (r record) object(name string, o tandem.Object) record { return r.raw(name, idJSON(o.ID())) }

func (r record) value(name string, v tandem.Value) record {
	encoded, _ := v.MarshalCBOR() // it only copies
	return r.raw(name, cborjson.JSON(encoded))
}

func (r record) props(properties iter.Seq2[string, tandem.Value]) record {
	return r.record("props", sorted(properties, record.value))
}

func (r record) merge(o record) record {
	if len(r) > 0 && len(o) > 0 {
		r = append(r, ',')
	}
	return append(r, o...)
}

func (r record) appendTo(b []byte) []byte { return append(append(append(b, '{'), r...), '}') }
func (r record) json() []byte             { return r.appendTo(nil) }

// sorted is a record in the order of its keys, whatever order they were set in.
func sorted[V any](members iter.Seq2[string, V], add func(record, string, V) record) (r record) {
	byKey := maps.Collect(members)
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		r = add(r, key, byKey[key])
	}
	return r
}

func listJSON[T any](items []T, json func(T) []byte) []byte {
	b := []byte{'['}
	for i, item := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(b, json(item)...)
	}
	return append(b, ']')
}

// idJSON is null for the id of nothing.
func idJSON[ID ~uint64](id ID) []byte {
	if id == 0 {
		return []byte("null")
	}
	return strconv.AppendUint(nil, uint64(id), 10)
}
