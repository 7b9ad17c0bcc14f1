package natsstore

import (
	"testing"

	"github.com/tandem/tandem/internal/store/storetest"
)

func opened(t testing.TB, options Options) *natsStore {
	t.Helper()
	s, err := open(t.Context(), options)
	storetest.Want(t, err, nil)
	t.Cleanup(func() { s.Close() })
	return s
}

func TestTheEmbeddedStorePassesTheSuite(t *testing.T) {
	s := opened(t, Options{Data: t.TempDir()})
	storetest.Run(t, s, s)
	if s.Shared() {
		t.Error("it says that it is shared")
	}
}
