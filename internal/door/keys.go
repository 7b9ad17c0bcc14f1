package door

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

const (
	shortestSecret = 32
	fewestRSABits  = 2048
)

// A key checks signatures, of these algorithms only.
type key struct {
	value      any
	algorithms []string
}

func (k key) equal(other key) bool { return reflect.DeepEqual(k.value, other.value) }

// CheckKeys refuses secrets and keys that New would.
func (app App) CheckKeys() error {
	_, err := parseKeys(app)
	return err
}

func parseKeys(app App) (keys []key, err error) {
	for _, secret := range app.Secrets {
		if err := checkSecret(secret); err != nil {
			return nil, err
		}
		keys = append(keys, key{[]byte(secret), []string{"HS256"}})
	}
	for i, text := range app.Keys {
		block, rest := pem.Decode([]byte(strings.TrimPrefix(text, "\ufeff")))
		if block == nil {
			return nil, fmt.Errorf("login key %d is not PEM, which starts with -----BEGIN PUBLIC KEY-----", i+1)
		}
		for ; block != nil; block, rest = pem.Decode(rest) {
			k, err := parseKey(block)
			if err != nil {
				return nil, fmt.Errorf("login key %d: %w", i+1, err)
			}
			keys = append(keys, k)
		}
	}
	return keys, nil
}

func checkSecret(secret string) error {
	switch {
	case strings.Contains(secret, "-----BEGIN"):
		return errors.New("a login secret is PEM; give a public key as a login key, since anybody could sign with it as a secret")
	case len(secret) < shortestSecret:
		return fmt.Errorf("a login secret has %d bytes, and needs %d; `openssl rand -hex 32` makes one", len(secret), shortestSecret)
	}
	return nil
}

func parseKey(block *pem.Block) (key, error) {
	public, err := publicKey(block)
	if err != nil {
		return key{}, err
	}
	switch public := public.(type) {
	case *rsa.PublicKey:
		if public.N.BitLen() >= fewestRSABits {
			return key{public, []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512"}}, nil
		}
	case *ecdsa.PublicKey:
		if algorithm, ok := map[string]string{"P-256": "ES256", "P-384": "ES384", "P-521": "ES512"}[public.Params().Name]; ok {
			return key{public, []string{algorithm}}, nil
		}
	case ed25519.PublicKey:
		return key{public, []string{"EdDSA"}}, nil
	}
	return key{}, fmt.Errorf("it is not RSA of %d bits or more, P-256, P-384, P-521 or Ed25519", fewestRSABits)
}

func publicKey(block *pem.Block) (any, error) {
	switch block.Type {
	case "PUBLIC KEY":
		return x509.ParsePKIXPublicKey(block.Bytes)
	case "RSA PUBLIC KEY":
		return x509.ParsePKCS1PublicKey(block.Bytes)
	case "CERTIFICATE":
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, err
		}
		return certificate.PublicKey, nil
	}
	return nil, fmt.Errorf("it is a %.40q; give the public key, as `openssl pkey -pubout` prints it", block.Type)
}
