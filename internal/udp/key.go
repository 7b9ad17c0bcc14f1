package udp

import (
	"encoding/base64"
	"fmt"
	"io"

	"github.com/flynn/noise"
)

// A PublicKey is a server's X25519 public key, by which clients know it.
type PublicKey [keySize]byte

// String is the key in unpadded base64url.
func (k PublicKey) String() string { return base64.RawURLEncoding.EncodeToString(k[:]) }

// ParsePublicKey undoes PublicKey.String.
func ParsePublicKey(s string) (PublicKey, error) {
	b, err := base64.RawURLEncoding.Strict().DecodeString(s)
	if err != nil || len(b) != keySize {
		return PublicKey{}, fmt.Errorf("%q is not a server key, which is 43 characters of base64url", s)
	}
	return PublicKey(b), nil
}

// A Key is an X25519 key pair.
type Key struct {
	private [keySize]byte
	public  PublicKey
}

// NewKey reads exactly 32 bytes, which are the private key.
func NewKey(rand io.Reader) (Key, error) {
	pair, err := noise.DH25519.GenerateKeypair(rand)
	if err != nil {
		return Key{}, fmt.Errorf("making a key: %w", err)
	}
	return Key{private: [keySize]byte(pair.Private), public: PublicKey(pair.Public)}, nil
}

// Public is the half that clients may know.
func (k Key) Public() PublicKey { return k.public }

// Private is the secret half, from which NewKey makes the same Key again.
func (k Key) Private() [32]byte { return k.private }

// String is the public key, so that printing a Key gives nothing away.
func (k Key) String() string { return k.public.String() }
