package store_test

import (
	"slices"
	"testing"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

func TestMemoryPassesTheSuite(t *testing.T) {
	memory := new(store.Memory)
	storetest.Run(t, memory, memory)
}

func FuzzParts(f *testing.F) {
	for _, seed := range []string{"", "_", "_YQ._Yg", "_YR", "_Y\nQ", "a..b"} {
		f.Add(seed, "*.>")
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		if parts := store.Parts(a); parts != nil && store.Key(parts...) != a {
			t.Errorf("%q has the parts %q, which make another key", a, parts)
		}
		key := store.Key(a, b)
		if parts := store.Parts(key); !slices.Equal(parts, []string{a, b}) {
			t.Errorf("%q and %q came back as %q", a, b, parts)
		}
		if !store.HasPrefix(key, store.Key(a)) || store.HasPrefix(store.Key(a+"x", b), store.Key(a)) {
			t.Errorf("the prefix %q is not matched by whole parts", a)
		}
	})
}
