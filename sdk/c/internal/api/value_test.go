package api

import (
	"encoding/hex"
	"encoding/json"
	"os"
	"testing"
)

func TestValuesMeanWhatTheSharedVectorsSay(t *testing.T) {
	var vectors struct{ Values []struct{ CBOR, JSON string } }
	check(json.Unmarshal(must(os.ReadFile("../../../conformance/vectors/values.json")), &vectors))
	w := &world{T: t}
	for _, v := range vectors.Values {
		w.equal(v.CBOR, must(ValueToJSON(decode(must(hex.DecodeString(v.CBOR))))), v.JSON)
	}
	w.equal("there are vectors", len(vectors.Values) > 10, true)
}

func TestListsAndMapsCanBeReadInto(t *testing.T) {
	w := &world{T: t}
	dog := Value{Type: ValueJSON, Data: []byte(`{"name": "Küche", "at": [1, 2.5]}`)}
	w.equal("name", string(must(ValueField(nil, dog, "name")).Data), "Küche")
	_, y, _ := ValueItem(nil, must(ValueField(nil, dog, "at")), 1)
	w.equal("y", y.Number, 2.5)
	_, last, _ := ValueItem(nil, Value{Type: ValueCBOR, Data: []byte{0x9f, 1, 2, 0xff}}, 1)
	w.equal("of indefinite length", last.Integer, int64(2))
	w.fails("no such field", second(ValueField(nil, dog, "age")), StatusNone)
	w.fails("no map", second(ValueField(nil, integer(1), "age")), StatusBadValue)
	w.fails("no JSON", second(ValueToJSON(Value{Type: ValueJSON, Data: []byte(`{"a":`)})), StatusBadValue)
}

func FuzzValue(f *testing.F) {
	f.Add([]byte(`{"a":[1,"\ud83d\udc36"]}`))
	f.Add([]byte{0xbf, 0x61, 'a', 0x98, 1, 0xf9, 0x3c, 0, 0xff})
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, v := range []Value{decode(data), {Type: ValueJSON, Data: data}} {
			_, _ = ValueField(nil, v, "a")
			if text, err := ValueToJSON(v); err == nil && !json.Valid([]byte(text)) {
				t.Errorf("%x is shown as %s", data, text)
			}
		}
	})
}
