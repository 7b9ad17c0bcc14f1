package door

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tandem/tandem/internal/login"
)

// leeway allows for the clocks of the studio's login and this server.
const leeway = 5 * time.Second

// userPrefix keeps a token's subject apart from the ids of anonymous players.
const userPrefix = "user:"

type claims struct {
	jwt.RegisteredClaims
	Name string `json:"name,omitempty"`
}

// A verifier checks one app's tokens.
type verifier struct {
	App
	id   string
	keys []key
	// shared is set if another app has one of the keys, so that a token must name its app.
	shared bool
}

func newVerifier(id string, app App) (*verifier, error) {
	keys, err := parseKeys(app)
	if err == nil && app.RequireLogin && len(keys) == 0 {
		err = errors.New("it requires a login, but has no login secret or key")
	}
	return &verifier{App: app, id: id, keys: keys}, err
}

func (v *verifier) sharesKeyWith(other *verifier) bool {
	return slices.ContainsFunc(v.keys, func(k key) bool { return slices.ContainsFunc(other.keys, k.equal) })
}

func (v *verifier) verify(visitor login.Visitor) (login.Account, error) {
	if err := login.CheckTokenSize(visitor.Token); err != nil {
		return login.Account{}, err
	}
	var c claims
	_, err := jwt.ParseWithClaims(visitor.Token, &c, v.keysFor,
		jwt.WithExpirationRequired(), jwt.WithLeeway(leeway), jwt.WithIssuer(v.Issuer), jwt.WithStrictDecoding())
	audience := cmp.Or(v.Audience, v.id)
	switch {
	case err != nil:
		return login.Account{}, explain(err)
	case (len(c.Audience) > 0 || v.Audience != "" || v.shared) && !slices.Contains(c.Audience, audience):
		return login.Account{}, fmt.Errorf("it is not for this app; its aud must be %q", audience)
	case c.Subject == "":
		return login.Account{}, errors.New("it has no sub")
	}
	return login.Account{ID: userPrefix + c.Subject, Name: cmp.Or(c.Name, visitor.Name)}, nil
}

// keysFor lets a token choose only among the algorithms that its app's keys are for.
func (v *verifier) keysFor(token *jwt.Token) (any, error) {
	var set jwt.VerificationKeySet
	for _, k := range v.keys {
		if slices.Contains(k.algorithms, token.Method.Alg()) {
			set.Keys = append(set.Keys, k.value)
		}
	}
	return set, nil
}

func explain(err error) error {
	switch {
	case errors.Is(err, jwt.ErrTokenMalformed):
		return errors.New("it is not a JWT")
	case errors.Is(err, jwt.ErrTokenExpired):
		return errors.New("it has expired; log in again")
	case errors.Is(err, jwt.ErrTokenInvalidClaims):
		return err
	}
	return errors.New("it is not signed with a key of this app")
}

// Mint signs a token with the app's first secret.
func Mint(id string, app App, user, name string, now time.Time, ttl time.Duration) (string, error) {
	if len(app.Secrets) == 0 {
		return "", fmt.Errorf("app %q has no login secret", id)
	}
	if err := checkSecret(app.Secrets[0]); err != nil {
		return "", err
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, claims{Name: name, RegisteredClaims: jwt.RegisteredClaims{
		Subject: user, Issuer: app.Issuer, Audience: jwt.ClaimStrings{cmp.Or(app.Audience, id)},
		IssuedAt: jwt.NewNumericDate(now), ExpiresAt: jwt.NewNumericDate(now.Add(ttl)),
	}}).SignedString([]byte(app.Secrets[0]))
}
