package login

import "github.com/tandem/tandem/internal/fault"

// Sizes in bytes.
const (
	shortestIdentity = 16
	longestIdentity  = 256
	longestToken     = 8 << 10
)

// CheckIdentity refuses an identity that could be guessed, or is too long.
func CheckIdentity(identity string) *fault.Error {
	if len(identity) < shortestIdentity || len(identity) > longestIdentity {
		return fault.New(fault.BadRequest, "the identity has %d bytes, but must be a secret of %d to %d, such as NewIdentity makes", len(identity), shortestIdentity, longestIdentity)
	}
	return nil
}

// CheckTokenSize refuses a token that is too long.
func CheckTokenSize(token string) *fault.Error {
	if len(token) > longestToken {
		return fault.New(fault.TooLarge, "the login token has %d bytes, and may have %d", len(token), longestToken)
	}
	return nil
}
