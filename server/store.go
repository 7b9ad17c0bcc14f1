package server

import "github.com/tandem/tandem/internal/store"

// A Store is made by package natsstore. Its methods are not for games.
type Store = store.Store
