package kit

import "github.com/tandem/tandem"

// Identity is the secret that makes this the same player on each visit, for saves and scores.
func Identity(store Store) string {
	const key = "identity"
	if len(store.Load(key)) == 0 {
		store.Save(key, []byte(tandem.NewIdentity()))
	}
	return string(store.Load(key))
}
