package server

import (
	"context"
	"net/netip"

	"github.com/tandem/tandem/internal/door"
	"github.com/tandem/tandem/internal/login"
)

// Hooks are a studio's own checks. Each runs on a goroutine of its own, and has until its
// context ends. An error refuses the request with the code unauthorized and the error's
// text, or as it is if it is a *tandem.Error.
type Hooks struct {
	// Login is asked about each visitor whom the server's own checks admit. It returns
	// account, or another in its place.
	Login func(ctx context.Context, visitor Visitor, account Account) (Account, error)
	// CreateRoom is asked before a room is created.
	CreateRoom func(ctx context.Context, room NewRoom) error
	// CheckScore is asked about each score that is submitted.
	CheckScore func(ctx context.Context, score Score) error
}

// A Visitor is a client that asks to start a session.
type Visitor struct {
	// App, Version and Name are from its options.
	App, Version, Name string
	// Identity is the client's own secret. Token is from the studio's login, or empty.
	Identity, Token string
	// From is its address; behind a trusted proxy, the forwarded one.
	From netip.Addr
	// HasHostKey is set if it gave its app's host key, which has been checked.
	HasHostKey bool
}

// An Account is who a visitor turned out to be.
type Account struct {
	// ID is the same each time that this player comes, and is no secret.
	ID string
	// Name is what other peers see.
	Name string
}

// A NewRoom is a room that is about to be created.
type NewRoom struct {
	Creator Account
	// Name is empty if the room has only a code.
	App, Version, Name string
	MaxPlayers         int
}

// guard adds the hooks that a door asks.
func (h Hooks) guard(config door.Config) door.Config {
	if h.Login != nil {
		config.Login = func(ctx context.Context, visitor login.Visitor, account login.Account) (login.Account, error) {
			admitted, err := h.Login(ctx, Visitor(visitor), Account(account))
			return login.Account(admitted), err
		}
	}
	if h.CreateRoom != nil {
		config.CreateRoom = func(ctx context.Context, r login.NewRoom) error {
			return h.CreateRoom(ctx, NewRoom{Creator: Account(r.Creator), App: r.App, Version: r.Version, Name: r.Name, MaxPlayers: r.MaxPlayers})
		}
	}
	return config
}
