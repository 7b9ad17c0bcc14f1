package protocol

import (
	"bytes"
	"testing"
)

func FuzzPayloadsReadAndWriteAsTheirFramesDo(f *testing.F) {
	f.Add([]byte{1, 0, payloadFlag, 3, 'h', 'i'})
	f.Add([]byte{1, payloadFlag, 3})
	f.Add(append([]byte{0xff, 1, payloadFlag, 0x80, 1}, make([]byte, 200)...))
	f.Fuzz(func(t *testing.T, body []byte) {
		var cast Cast
		p, ok := ReadPayload(Frame{Type: TypeCast, Body: body})
		if ok != (Frame{Body: body}.Decode(&cast) == nil && cast.Payload) {
			t.Fatalf("it reads as %+v, %v and as %+v", p, ok, cast)
		}
		if cast.Round, cast.PerRound = 0, false; ok && !bytes.Equal(p.AppendCast(nil), Append(nil, &cast)) {
			t.Errorf("%+v and %+v are written differently", p, cast)
		}

		var delivered Delivered
		p, ok = ReadPayload(Frame{Type: TypeDelivered, Body: body})
		if ok != (Frame{Body: body}.Decode(&delivered) == nil && delivered.Payload) {
			t.Fatalf("it reads as %+v, %v and as %+v", p, ok, delivered)
		}
		if delivered.PerRound = false; ok && !bytes.Equal(p.AppendDelivered(nil), Append(nil, &delivered)) {
			t.Errorf("%+v and %+v are written differently", p, delivered)
		}
	})
}
