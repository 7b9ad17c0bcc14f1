package value

import (
	"errors"
	"testing"
)

func TestTextThatNobodyCouldReadIsRefusedAtItsSender(t *testing.T) {
	cut := "Zoë"[:3]
	for _, v := range []any{cut, []string{"a", cut}, map[string]int{cut: 1}, struct{ Name string }{cut}} {
		if _, err := Append([]byte{0x61, 0xff}, v); !errors.Is(err, errNotUTF8) {
			t.Errorf("%q gave %v", v, err)
		}
	}
	if _, err := Append([]byte{0x61, 0xff}, []any{"Zoë", []byte{0x61, 0xff}, 0x61ff, 1.1}); err != nil {
		t.Error(err)
	}
}

func TestTheCheckOfTextAgreesWithTheDecoder(t *testing.T) {
	for encoded, valid := range map[string]bool{
		"61ff": false, "9f0161ffff": false, "d86461ff": false, "7f61c361abff": false, "63eda080": false,
		"4261ff": true, "1961ff": true, "7f62c3ab60ff": true, "bf6161f961ffff": true,
	} {
		var decoded any
		if checked, read := Check(unhex(encoded), 32), Decode(unhex(encoded), &decoded); (checked == nil) != valid || (read == nil) != valid {
			t.Errorf("%s: the check gives %v and the decoder %v", encoded, checked, read)
		}
	}
}
