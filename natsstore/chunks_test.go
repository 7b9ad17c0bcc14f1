package natsstore

import (
	"bytes"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

func TestChunksLastOnlyAsLongAsTheirValue(t *testing.T) {
	t.Parallel()
	ctx, s := t.Context(), opened(t, Options{Data: t.TempDir()})
	kept, key, value := store.Key("kept"), store.Key("slot"), storetest.Noise(1, chunkSize+1)
	revision := storetest.Put(t, s, store.Checkpoints, kept, value, store.Any)
	storetest.Put(t, s, store.Saves, key, value, store.Any)
	storetest.Put(t, s, store.Saves, key, value, store.Any)
	_, err := s.Put(ctx, store.Saves, key, value, store.Absent)
	storetest.Want(t, err, store.ErrConflict)
	awaitUploads(t, s, 2)
	storetest.Want(t, s.Delete(ctx, store.Saves, key, store.Any), nil)
	awaitUploads(t, s, 1)

	// A small value's one write leaves the chunks before it, which the second sweep removes.
	storetest.Put(t, s, store.Saves, key, value, store.Any)
	storetest.Put(t, s, store.Saves, key, nil, store.Any)
	seen, err := s.sweep(ctx, nil)
	if err != nil || len(seen) != 2 {
		t.Fatalf("the first sweep left %d uploads, error %v", len(seen), err)
	}
	_, err = s.sweep(ctx, seen)
	storetest.Want(t, err, nil)
	awaitUploads(t, s, 1)
	storetest.Holds(t, s, store.Checkpoints, kept, value, revision)
}

func TestADamagedValueIsAnErrorAndCanBeReplaced(t *testing.T) {
	t.Parallel()
	ctx, s, key := t.Context(), opened(t, Options{Data: t.TempDir()}), store.Key("slot")
	storetest.Put(t, s, store.Saves, key, storetest.Noise(1, chunkSize), store.Any)
	h, _, err := s.head(ctx, store.Saves, key)
	storetest.Want(t, err, nil)
	_, _, err = s.publish(ctx, &nats.Msg{Subject: s.chunkSubject(store.Saves, key, h.upload, 0), Data: storetest.Noise(2, chunkSize)})
	storetest.Want(t, err, nil)

	_, err = s.Get(ctx, store.Saves, key)
	storetest.Want(t, err, store.ErrDamaged)
	mirror := storetest.Follow(t, s, store.Saves)
	storetest.Put(t, s, store.Saves, key, []byte("sound"), store.Any)
	storetest.Want(t, mirror.CatchUp(ctx), nil)
	mirror.Matches(t, s, store.Saves)
}

func TestAKeyCannotBeAWildcardOrEndTheConnection(t *testing.T) {
	t.Parallel()
	s := opened(t, Options{Data: t.TempDir()})
	for _, key := range []string{"", ">", "a.*", "a b", "a..b", "a.", "a\r\n", store.Key(string(make([]byte, maxKey)))} {
		if _, err := s.Put(t.Context(), store.Saves, key, nil, store.Any); err == nil {
			t.Errorf("%.20q was taken", key)
		}
	}
	longest, value := string(bytes.Repeat([]byte("a"), maxKey)), storetest.Noise(1, chunkSize)
	storetest.Holds(t, s, store.Checkpoints, longest, value, storetest.Put(t, s, store.Checkpoints, longest, value, store.Any))
}

func FuzzHead(f *testing.F) {
	f.Add([]byte("\x01\x00value"))
	f.Add([]byte("\x01\x01sixteen bytes id\x01\x00\x10\x00crc!"))
	f.Add([]byte("\x01\x02"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if h, err := parseHead(data); err == nil && (!bytes.Equal(h.encode(), data) || h.size > store.MaxValue) {
			t.Errorf("%q was read as %+v", data, h)
		}
	})
}

func FuzzPiece(f *testing.F) {
	f.Add([]byte("ab"), []byte("\x01\x03\x00\x00\x00\x02\x00\x00\x00c"))
	f.Fuzz(func(t *testing.T, before, piece []byte) {
		if answer, _, err := addPiece(before, piece); err == nil && len(answer) != len(before)+len(piece)-pieceHeader {
			t.Errorf("%q after %q made %q", piece, before, answer)
		}
	})
}
