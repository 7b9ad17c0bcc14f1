package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/limits"
)

const (
	abuseDisk = 32 * mebibyte
	// storeBudget stands for the refusal of a full store, which names no limit to a player.
	storeBudget = "store_bytes"
)

// fillDisk has one new identity after another save a room of noise to slot after slot.
func fillDisk(ctx context.Context, o *offender) {
	for n := 0; ctx.Err() == nil; n++ {
		o.inRoom(ctx, fmt.Sprint("disk ", n), func(_ *tandem.Client, room *tandem.Room) {
			for _, key := range numbered(32) {
				noise := make([]byte, usual[limits.PropertyBytes])
				rand.Read(noise)
				tandem.RoomProperty[[]byte](key).Set(room, noise)
			}
			for _, slot := range numbered(usual[limits.PlayerSaves]) {
				err := room.Save(slot).Wait(ctx)
				if errors.Is(err, tandem.ErrUnavailable) && o.diskMiB() >= abuseDisk/mebibyte {
					err = &tandem.Error{Limit: storeBudget}
				}
				o.note(err)
			}
		})
	}
}
