package api

import (
	"math"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/cborjson"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/pipe"
	"github.com/tandem/tandem/internal/value"
)

// raw is a value that is encoded already.
type raw = cbor.RawMessage

// The options are constant and valid.
var (
	floats, _   = cbor.EncOptions{ShortestFloat: cbor.ShortestFloat16}.EncMode()
	splitter, _ = cbor.DecOptions{MaxNestedLevels: cborjson.DeepestValue, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32}.DecMode()
)

func badValue(format string, args ...any) error { return fault.New(fault.BadValue, format, args...) }

func (v Value) encode() (encoded raw, err error) {
	switch v.Type {
	case ValueNull:
		return raw{cborjson.Null}, nil
	case ValueBool:
		return cbor.Marshal(v.Integer != 0)
	case ValueInteger:
		return value.OfInteger(v.Integer), nil
	case ValueNumber:
		return floats.Marshal(v.Number)
	case ValueText:
		if !utf8.Valid(v.Data) {
			return nil, badValue("the text %.40q is not UTF-8; send it as bytes", v.Data)
		}
		return cbor.Marshal(string(v.Data))
	case ValueBytes:
		return cbor.Marshal(cbor.ByteString(v.Data))
	case ValueCBOR:
		if err := value.Check(v.Data, cborjson.DeepestValue); err != nil {
			return nil, badValue("the value is not one item of CBOR: %v", err)
		}
		return v.Data, nil
	case ValueJSON:
		if encoded, err = pipe.CBOR(v.Data); err != nil {
			return nil, badValue("the value is not JSON that can be sent: %v", err)
		}
		return encoded, nil
	}
	return nil, badValue("the value has the type %d; make it with tandem_text, tandem_number or the like", v.Type)
}

const majorMask = 0xe0

// decode takes any bytes. What is no plain value stays CBOR.
func decode(encoded []byte) Value {
	if len(encoded) == 0 {
		return Value{}
	}
	var text string
	var data []byte
	switch first, major := encoded[0], encoded[0]&majorMask; {
	case len(encoded) == 1 && first == cborjson.Null:
		return Value{Type: ValueNull}
	case len(encoded) == 1 && (first == cborjson.False || first == cborjson.True):
		return Value{Type: ValueBool, Integer: int64(first - cborjson.False), Number: float64(first - cborjson.False)}
	case major == cborjson.MajorUnsigned || major == cborjson.MajorNegative:
		if n, ok := value.Integer(encoded); ok {
			return integer(n)
		}
	case major == cborjson.MajorSimple:
		if x, ok := value.Number(encoded); ok {
			return Value{Type: ValueNumber, Number: x}
		}
	case major == cborjson.MajorText && cbor.Unmarshal(encoded, &text) == nil:
		return Value{Type: ValueText, Data: []byte(text)}
	case major == cborjson.MajorBytes && cbor.Unmarshal(encoded, &data) == nil:
		return Value{Type: ValueBytes, Data: data}
	}
	return Value{Type: ValueCBOR, Data: encoded}
}

func integer(n int64) Value { return Value{Type: ValueInteger, Integer: n, Number: float64(n)} }

func valueOf(v tandem.Value) Value {
	if !v.Exists() {
		return Value{}
	}
	encoded, _ := v.MarshalCBOR() // it only copies
	return decode(encoded)
}

// shown is the encoding of a value that is only looked at. Another peer's may be malformed.
func (v Value) shown() ([]byte, error) {
	switch v.Type {
	case ValueNone:
		return raw{cborjson.Null}, nil
	case ValueCBOR:
		return v.Data, nil
	}
	return v.encode()
}

func ValueToJSON(v Value) (string, error) {
	encoded, err := v.shown()
	if err != nil {
		return "", err
	}
	return string(cborjson.JSON(encoded)), nil
}

func ValueToCBOR(v Value, buffer []byte) (int, error) {
	encoded, err := v.shown()
	if copy(buffer, encoded) < len(encoded) {
		err = errShortBuffer(len(encoded), buffer)
	}
	return len(encoded), err
}

func ValueField(_ *Client, of Value, key string) (Value, error) {
	_, field, err := find(of, func(_ int, k Value) bool { return k.Type == ValueText && string(k.Data) == key })
	return field, err
}

func ValueItem(_ *Client, of Value, index int) (key, item Value, _ error) {
	return find(of, func(i int, _ Value) bool { return i == index })
}

// find walks a list or a map. A list's keys are no value.
func find(of Value, wanted func(index int, key Value) bool) (key, item Value, _ error) {
	encoded, err := of.encode()
	if err != nil {
		return key, item, err
	}
	major, rest := encoded[0]&majorMask, encoded[1:]
	if major != cborjson.MajorList && major != cborjson.MajorMap {
		return key, item, badValue("the value is neither a list nor a map")
	}
	// It is one well-formed item, so its members run to its end.
	const firstWide, indefinite = 24, 31
	if count := encoded[0] &^ majorMask; count == indefinite {
		rest = rest[:len(rest)-1]
	} else if count >= firstWide {
		rest = rest[1<<(count-firstWide):]
	}
	next := func() (member raw) {
		if err == nil {
			rest, err = splitter.UnmarshalFirst(rest, &member)
		}
		return member
	}
	for i := 0; len(rest) > 0; i++ {
		if major == cborjson.MajorMap {
			key = decode(next())
		}
		if member := next(); err != nil {
			return Value{}, Value{}, badValue("the value cannot be read: %v", err)
		} else if wanted(i, key) {
			return key, decode(member), nil
		}
	}
	return Value{}, Value{}, errNone
}
