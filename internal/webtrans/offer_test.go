package webtrans

import (
	"reflect"
	"testing"
)

func FuzzOffer(f *testing.F) {
	f.Add(Offer{Host: "play.example", Port: 7777, Hashes: []Hash{{1}, {2}}}.bytes())
	f.Add([]byte{offerVersion, 0, 0, 200, 1})
	f.Fuzz(func(t *testing.T, b []byte) {
		offer, ok := parseOffer(b)
		if again, readable := parseOffer(offer.bytes()); ok && (!readable || !reflect.DeepEqual(offer, again)) {
			t.Errorf("%+v reads back as %+v", offer, again)
		}
	})
}
