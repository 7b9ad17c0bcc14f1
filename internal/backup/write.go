// Package backup moves what outlasts rooms, and the server's key, between a store and one file:
//
//	"TDMB", version u8 = 1, records, end
//	server key: 1 u8, the private key [32]; at most one, and first
//	entry:      2 u8, the lengths of bucket u8, key u16 and value u32, and then those three
//	end:        0 u8, SHA-256 of every byte before it [32]
//
// Numbers are little-endian. Entries are in the order of Buckets, and then of their keys.
package backup

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/udp"
)

const (
	magic   = "TDMB"
	version = 1

	endRecord   = 0
	keyRecord   = 1
	entryRecord = 2
)

// Buckets are those that a backup holds.
var Buckets = []store.Bucket{store.Saves, store.Scores, store.Ghosts, store.Bans}

// Write streams a backup. The zero key is left out. The store may be in use: each value is
// then whole, but they are not all of one moment.
func Write(ctx context.Context, from store.Store, key udp.Key, to io.Writer) error {
	sum := sha256.New()
	out := bufio.NewWriterSize(io.MultiWriter(to, sum), 64<<10)
	start := append([]byte(magic), version)
	if private := key.Private(); key != (udp.Key{}) {
		start = append(append(start, keyRecord), private[:]...)
	}
	if _, err := out.Write(start); err != nil {
		return err
	}
	for _, b := range Buckets {
		if err := writeBucket(ctx, from, b, out); err != nil {
			return fmt.Errorf("cannot back up the %s: %w", b, err)
		}
	}
	if err := out.WriteByte(endRecord); err != nil {
		return err
	}
	if err := out.Flush(); err != nil {
		return err
	}
	_, err := to.Write(sum.Sum(nil))
	return err
}

func writeBucket(ctx context.Context, from store.Store, b store.Bucket, out io.Writer) error {
	keys, err := from.Keys(ctx, b, "")
	if err != nil {
		return err
	}
	for _, key := range keys {
		entry, err := from.Get(ctx, b, key)
		if errors.Is(err, store.ErrNotFound) {
			continue
		} else if err != nil {
			return err
		}
		if len(key) > math.MaxUint16 || store.Parts(key) == nil {
			return fmt.Errorf("%.60q is not a key", key)
		}
		record := binary.LittleEndian.AppendUint16([]byte{entryRecord, byte(len(b))}, uint16(len(key)))
		record = binary.LittleEndian.AppendUint32(record, uint32(len(entry.Value)))
		if _, err := out.Write(append(append(record, b...), key...)); err != nil {
			return err
		}
		if _, err := out.Write(entry.Value); err != nil {
			return err
		}
	}
	return nil
}
