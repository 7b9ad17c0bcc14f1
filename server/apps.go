package server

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
