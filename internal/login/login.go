// Package login names who a session is. Package door decides who gets in.
package login

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"net/netip"

	"github.com/tandem/tandem/internal/fault"
)

// A Visitor is a client that asks to start a session.
type Visitor struct {
	App, Version, Name string
	// Identity is the client's own secret. Token is from the studio's login, or empty.
	Identity, Token string
	From            netip.Addr
	// HasHostKey is set if it gave its app's host key, which has been checked.
	HasHostKey bool
}

// An Account is who a visitor turned out to be.
type Account struct {
	// ID is the same each time that this player comes, and is no secret.
	ID   string
	Name string
}

// A NewRoom is a room that is about to be created.
type NewRoom struct {
	Creator Account
	// Name is empty if the room has only a code.
	App, Version, Name string
	MaxPlayers         int
}

// A Door admits visitors. It is called off the loops, and may block.
type Door interface {
	Admit(ctx context.Context, v Visitor) (Account, *fault.Error)
	// MayCreate is asked before a room is created. Its name is empty if it has only a code.
	MayCreate(ctx context.Context, creator Account, app, version, room string, maxPlayers int) *fault.Error
}

// Anonymous is the account of a visitor with no token. Its id differs from app to app.
func Anonymous(v Visitor) Account {
	sum := sha256.Sum256([]byte("tandem identity 1\x00" + v.App + "\x00" + v.Identity))
	return Account{ID: "anon:" + base64.RawURLEncoding.EncodeToString(sum[:15]), Name: v.Name}
}
