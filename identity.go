package tandem

import "crypto/rand"

// NewIdentity makes a secret for [Options.Identity]. Whoever has it is that player.
func NewIdentity() string { return rand.Text() }
