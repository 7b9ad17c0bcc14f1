package natsstore

import (
	"testing"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

func TestAStoreAtItsBudgetRefusesPlayersAloneUntilSomethingIsDeleted(t *testing.T) {
	ctx, s := t.Context(), opened(t, Options{Data: t.TempDir(), Budget: 1 << 20})
	hoard := storetest.Put(t, s, store.Saves, store.Key("hoard"), storetest.Noise(1, 2<<20), store.Absent)
	for _, b := range []store.Bucket{store.Saves, store.Scores, store.Ghosts} {
		_, err := s.Put(ctx, b, store.Key("more"), []byte("more"), store.Any)
		storetest.Want(t, err, store.ErrFull)
	}
	storetest.Put(t, s, store.Bans, store.Key("hoarder"), []byte("banned"), store.Absent)

	storetest.Want(t, s.Delete(ctx, store.Saves, store.Key("hoard"), hoard), nil)
	awaitUploads(t, s, 0)
	storetest.Put(t, s, store.Saves, store.Key("more"), []byte("more"), store.Absent)
}
