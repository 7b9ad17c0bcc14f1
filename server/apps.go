package server

import (
	"context"

	"github.com/tandem/tandem/internal/login"
)

// An App is the settings of one game. The zero value lets anybody in.
type App struct {
	// LoginSecrets check tokens that are signed with HS256. Each has at least 32 bytes.
	// Give two while you change from one to the next.
	LoginSecrets []string
	// LoginKeys are public keys or certificates in PEM, for tokens that are signed with
	// RSA, ECDSA or Ed25519.
	LoginKeys []string
	// LoginIssuer and LoginAudience, if set, are what a token's iss and aud must be.
	// Without LoginAudience, aud must be absent or the app's id.
	LoginIssuer, LoginAudience string
	// RequireLogin refuses players who have no token.
	RequireLogin bool
	// Boards has leaderboards' settings by name or by "prefix*"; the longest match counts.
	// Boards that it does not match are as clients declare them.
	Boards map[string]Board
}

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

type (
	// A Visitor is a client that asks to start a session: its App, Version, Name, Identity
	// and Token, the address that it comes From, and whether it HasHostKey.
	Visitor = login.Visitor
	// An Account is who a visitor is: an ID that is the same each time, and a Name.
	Account = login.Account
	// A NewRoom is a room that is about to be created: its Creator, App, Version, Name and MaxPlayers.
	NewRoom = login.NewRoom
)
