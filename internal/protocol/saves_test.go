package protocol

import (
	"reflect"
	"testing"
	"time"
)

func FuzzSaveResults(f *testing.F) {
	f.Add(NewReply(1, &SaveList{[]SaveInfo{{"spring", time.Hour, "1.2", 300}}}, nil).Result)
	f.Add(NewReply(1, &SaveFile{[]byte("file")}, nil).Result)
	f.Fuzz(func(t *testing.T, encoded []byte) {
		for _, pair := range [][2]Result{{new(SaveList), new(SaveList)}, {new(SaveFile), new(SaveFile)}} {
			first, second := pair[0], pair[1]
			if (&Reply{Result: encoded}).Decode(first) == nil && (NewReply(1, first, nil).Decode(second) != nil || !reflect.DeepEqual(first, second)) {
				t.Errorf("%+v became %+v", first, second)
			}
		}
	})
}
