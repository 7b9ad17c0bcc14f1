package server

import (
	"github.com/tandem/tandem/internal/plug"
	"github.com/tandem/tandem/internal/store"
)

// A Store is made by natsstore.Open.
type Store interface{ plug.Store }

// store is the one that was given, or else one in memory.
func (o Options) store() store.Store {
	if o.Store == nil {
		return new(store.Memory)
	}
	return o.Store.(store.Store)
}
