package motion

import (
	"reflect"
	"time"

	"github.com/tandem/tandem/internal/schema"
	"github.com/tandem/tandem/internal/wire"
)

// An input packet, which docs/input-sync.md specifies, stands for one tick:
//
//	version<<4 | cuts   one byte; cuts counts teleports, modulo 16
//	check               one byte
//	body, input         fields
//	gap, input          for each earlier change, newest first: ticks back, and fields
//
// Fields are a bit for each that is not zero, then a varint for each of those that
// is not a bool.
const (
	inputVersion     = 1
	inputHeaderBytes = 2
	cutsMask         = 0x0f
	// mostInputPacket leaves room for the CBOR head in a stream's 900 bytes.
	mostInputPacket    = 896
	mostEarlierChanges = 6
	mostInputGap       = 1 << 14
)

// inputCheck is simple enough for any SDK to work out from its own list of fields.
func inputCheck(tick time.Duration, types ...*schema.Type) byte {
	check := byte(tick.Round(time.Microsecond).Microseconds())
	for _, t := range types {
		for _, f := range t.Fields {
			check *= 31
			switch f.Kind {
			case reflect.Bool:
				check++
			case reflect.Float32, reflect.Float64:
				check += 3 + byte(int64(1/f.Step+0.5)%251)
			default:
				check += 2
			}
		}
		check *= 31
	}
	return check
}

func longestFields(t *schema.Type) int {
	longest := (len(t.Fields) + 7) / 8
	for _, f := range t.Fields {
		if f.Kind != reflect.Bool {
			longest += max(len(wire.AppendInt(nil, f.Min)), len(wire.AppendInt(nil, f.Max)))
		}
	}
	return longest
}

func appendFields(packet []byte, t *schema.Type, values []int64) []byte {
	bitmap := len(packet)
	for range (len(values) + 7) / 8 {
		packet = append(packet, 0)
	}
	for i, v := range values {
		if v == 0 {
			continue
		}
		packet[bitmap+i/8] |= 1 << (i % 8)
		if t.Fields[i].Kind != reflect.Bool {
			packet = wire.AppendInt(packet, v)
		}
	}
	return packet
}

func readFields(r *wire.Reader, t *schema.Type, values []int64) {
	bitmap := r.Take(uint64(len(values)+7) / 8)
	if r.Err() != nil {
		return
	}
	for i := range values {
		values[i] = int64(bitmap[i/8] >> (i % 8) & 1)
		if values[i] != 0 && t.Fields[i].Kind != reflect.Bool {
			values[i] = r.Int()
		}
	}
}
