package door

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"log/slog"
	"maps"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tandem/tandem/internal/bans"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/login"
	"github.com/tandem/tandem/internal/store"
)

var secret, oldSecret, twinSecret = strings.Repeat("n", 32), strings.Repeat("o", 32), strings.Repeat("t", 32)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(c Config) *Door {
	c.Limits, c.Log = limits.Defaults(), slog.New(slog.DiscardHandler)
	c.Bans = must(bans.Open(context.Background(), new(store.Memory), c.Log))
	return must(New(c))
}

func sign(algorithm string, key any, changes jwt.MapClaims) string {
	c := jwt.MapClaims{"sub": "7", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(c, changes)
	maps.DeleteFunc(c, func(_ string, value any) bool { return value == nil })
	return must(jwt.NewWithClaims(jwt.GetSigningMethod(algorithm), c).SignedString(key))
}

func publicPEM(key crypto.Signer) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(key.Public()))}))
}

func TestWhoGetsIn(t *testing.T) {
	rsaKey, ecKey := must(rsa.GenerateKey(rand.Reader, 2048)), must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	edKey := ed25519.NewKeyFromSeed([]byte(secret))
	strict := App{Secrets: []string{strings.Repeat("s", 32)}, Issuer: "studio", Audience: "game"}
	d := open(Config{OnlyListed: true, Apps: map[string]App{
		"race": {Secrets: []string{secret, oldSecret}, RequireLogin: true},
		"keys": {Keys: []string{publicPEM(rsaKey) + publicPEM(ecKey), strings.ReplaceAll(publicPEM(edKey), "\n", "\r\n")}},
		"twin": {Secrets: []string{twinSecret}}, "other twin": {Secrets: []string{twinSecret}},
		"open": {}, "strict": strict,
	}})
	hs := func(secret string, changes jwt.MapClaims) string { return sign("HS256", []byte(secret), changes) }
	const in = "user:7 Ada"
	for _, c := range []struct{ story, app, token, want string }{
		{"a good token", "race", hs(secret, nil), in},
		{"the secret before", "race", hs(oldSecret, nil), in},
		{"a name claim", "race", hs(secret, jwt.MapClaims{"name": "Bo"}), "user:7 Bo"},
		{"a bad name claim", "race", hs(secret, jwt.MapClaims{"name": "B\no"}), "control character"},
		{"an anonymous id as sub", "race", hs(secret, jwt.MapClaims{"sub": "anon:x"}), "user:anon:x"},
		{"no sub", "race", hs(secret, jwt.MapClaims{"sub": nil}), "no sub"},
		{"a long sub", "race", hs(secret, jwt.MapClaims{"sub": strings.Repeat("7", 256)}), "1 to 260 bytes"},
		{"expired", "race", hs(secret, jwt.MapClaims{"exp": time.Now().Add(-10 * time.Second).Unix()}), "has expired"},
		{"no end", "race", hs(secret, jwt.MapClaims{"exp": nil}), "exp claim is required"},
		{"too early", "race", hs(secret, jwt.MapClaims{"nbf": time.Now().Add(time.Minute).Unix()}), "not valid yet"},
		{"wrongly signed", "race", hs(twinSecret, nil), "not signed with"},
		{"unsigned", "race", sign("none", jwt.UnsafeAllowNoneSignatureType, nil), "not signed with"},
		{"no JWT", "race", "hello", "not a JWT"},
		{"no token", "race", "", "needs a login"},
		{"RSA", "keys", sign("RS256", rsaKey, nil), in},
		{"ECDSA", "keys", sign("ES256", ecKey, nil), in},
		{"Ed25519", "keys", sign("EdDSA", edKey, nil), in},
		{"a public key as the secret", "keys", hs(publicPEM(edKey), nil), "not signed with"},
		{"a shared secret, and this app", "twin", hs(twinSecret, jwt.MapClaims{"aud": "twin"}), in},
		{"a shared secret, and the other", "twin", hs(twinSecret, jwt.MapClaims{"aud": "other twin"}), "not for this app"},
		{"a shared secret, and no app", "twin", hs(twinSecret, nil), "not for this app"},
		{"minted", "strict", must(Mint("strict", strict, "7", "", time.Now(), time.Hour)), in},
		{"another issuer", "strict", hs(strict.Secrets[0], jwt.MapClaims{"iss": "x", "aud": "game"}), "invalid issuer"},
		{"no audience", "strict", hs(strict.Secrets[0], jwt.MapClaims{"iss": "studio"}), "not for this app"},
		{"anonymous", "open", "", "anon:"},
		{"an app with no keys", "open", hs(secret, nil), "no key to check"},
		{"an app that is not listed", "demo", "", "does not serve"},
	} {
		account, err := d.Admit(t.Context(), login.Visitor{App: c.app, Name: "Ada", Identity: secret, Token: c.token})
		got := account.ID + " " + account.Name
		if err != nil {
			got = err.Detail
		}
		if !strings.Contains(got, c.want) || err != nil && err.Code != fault.Unauthorized {
			t.Errorf("%s: %s", c.story, got)
		}
	}
}

func TestKeysThatWouldNotProtectAreRefusedAtTheStart(t *testing.T) {
	public := publicPEM(ed25519.NewKeyFromSeed([]byte(secret)))
	for want, app := range map[string]App{
		"needs 32":            {Secrets: []string{"hunter2"}},
		"secret is PEM":       {Secrets: []string{public}},
		"is not PEM":          {Keys: []string{"key.pem"}},
		"give the public key": {Keys: []string{strings.ReplaceAll(public, "PUBLIC", "PRIVATE")}},
		"requires a login":    {RequireLogin: true},
	} {
		if _, err := New(Config{Apps: map[string]App{"race": app}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}

func TestAHookThatFailsRefusesOneRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := open(Config{Login: func(_ context.Context, v login.Visitor, a login.Account) (login.Account, error) {
			switch v.Name {
			case "panics":
				panic("oops")
			case "hangs":
				<-t.Context().Done()
			case "is refused":
				return a, errors.New("buy the game first")
			case "has no id":
				a.ID = ""
			}
			return a, nil
		}})
		for name, want := range map[string]fault.Code{
			"panics": fault.Unavailable, "hangs": fault.Unavailable, "has no id": fault.Unavailable, "is refused": fault.Unauthorized,
		} {
			if _, err := d.Admit(t.Context(), login.Visitor{Name: name, Identity: secret}); err == nil || err.Code != want {
				t.Errorf("one who %s: %v", name, err)
			}
			if _, err := d.Admit(t.Context(), login.Visitor{Identity: secret}); err != nil {
				t.Errorf("after one who %s: %v", name, err)
			}
		}
	})
}

func FuzzToken(f *testing.F) {
	d := open(Config{Apps: map[string]App{"race": {Secrets: []string{secret}}}})
	f.Add(sign("HS256", []byte(oldSecret), nil))
	f.Fuzz(func(t *testing.T, token string) {
		if account, err := d.Admit(t.Context(), login.Visitor{App: "race", Token: token}); err == nil {
			t.Errorf("%q gets in as %v", token, account)
		}
	})
}
