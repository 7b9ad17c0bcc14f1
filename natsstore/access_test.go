package natsstore

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nkeys"

	"github.com/tandem/tandem/internal/natstest"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

func sure[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fileWith(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	storetest.Want(t, os.WriteFile(path, content, 0o600), nil)
	return filepath.ToSlash(path)
}

func guarded(t *testing.T, config string, args ...any) (_ *natstest.Cluster, host string) {
	nats := natstest.Start(t, natstest.Options{Servers: 1, Config: fmt.Sprintf(config, args...)})
	return nats, strings.TrimPrefix(nats.URL(), "nats://")
}

// letsIn writes a value, and reads it after a restart of NATS, for which it logs in again.
func letsIn(t *testing.T, nats *natstest.Cluster, options Options) {
	t.Helper()
	s, key, value := opened(t, options), store.Key("save"), bytes.Repeat([]byte{7}, 5000)
	storetest.Put(t, s, store.Saves, key, value, store.Absent)
	nats.Kill(0)
	nats.Start(0)
	if entry, err := s.Get(t.Context(), store.Saves, key); err != nil || !bytes.Equal(entry.Value, value) {
		t.Errorf("after a restart it read %d bytes, and %v", len(entry.Value), err)
	}
}

func TestATokenLetsANodeIn(t *testing.T) {
	t.Parallel()
	nats, host := guarded(t, "authorization { token: %q }", "a/b")
	refused(t, Options{URL: "secret@" + host}, "Authorization")
	letsIn(t, nats, Options{URL: "a%2Fb@" + host})
}

func TestTheManualsRightsAreEnoughAndAMissingOneIsNamed(t *testing.T) {
	t.Parallel()
	nats, host := guarded(t, `authorization { users: [
		{ user: all, password: secret, permissions: { publish: %[1]s, subscribe: %[1]s } }
		{ user: api, password: secret, permissions: { publish: { deny: "$JS.API.>" } } }
		{ user: inbox, password: secret, permissions: { subscribe: { deny: "_INBOX.>" } } }
		{ user: write, password: secret, permissions: { publish: { deny: "tandem.>" } } }
		{ user: follow, password: secret, permissions: { subscribe: { deny: "tandem.>" } } }
	] }`, `["tandem.>", "$JS.API.>", "_INBOX.>"]`)
	letsIn(t, nats, Options{URL: "all:secret@" + host})
	for _, user := range []string{"api", "inbox", "write", "follow"} {
		refused(t, Options{URL: user + ":secret@" + host}, "let this NATS user publish and subscribe")
	}
}

func TestAnNkeyLetsANodeIn(t *testing.T) {
	t.Parallel()
	user, stranger := sure(nkeys.CreateUser()), sure(nkeys.CreateUser())
	nats, host := guarded(t, "authorization { users: [{ nkey: %s }] }", sure(user.PublicKey()))
	refused(t, Options{URL: host, Credentials: fileWith(t, sure(stranger.Seed()))}, "Authorization")
	refused(t, Options{URL: host, Credentials: fileWith(t, []byte("secret"))}, "cannot use the NATS credentials")
	letsIn(t, nats, Options{URL: host, Credentials: fileWith(t, sure(user.Seed()))})
}

func TestACredsFileLetsANodeIn(t *testing.T) {
	t.Parallel()
	operator, system, account, user := sure(nkeys.CreateOperator()), sure(nkeys.CreateAccount()), sure(nkeys.CreateAccount()), sure(nkeys.CreateUser())
	systemClaims, claims := jwt.NewAccountClaims(sure(system.PublicKey())), jwt.NewAccountClaims(sure(account.PublicKey()))
	claims.Limits.DiskStorage, claims.Limits.Streams = jwt.NoLimit, jwt.NoLimit
	nats, host := guarded(t, "operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload { %[2]s: %q, %s: %q }",
		sure(jwt.NewOperatorClaims(sure(operator.PublicKey())).Encode(operator)),
		systemClaims.Subject, sure(systemClaims.Encode(operator)), claims.Subject, sure(claims.Encode(operator)))
	creds := sure(jwt.FormatUserConfig(sure(jwt.NewUserClaims(sure(user.PublicKey())).Encode(account)), sure(user.Seed())))
	refused(t, Options{URL: host}, "Authorization")
	letsIn(t, nats, Options{URL: host, Credentials: fileWith(t, creds)})
}

// certificate is its own root, and serves both ends on loopback.
func certificate(t *testing.T) (cert, key string) {
	private := ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize])
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	der := sure(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private))
	return fileWith(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})),
		fileWith(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: sure(x509.MarshalPKCS8PrivateKey(private))}))
}

func TestCertificatesLetANodeIn(t *testing.T) {
	t.Parallel()
	const usual = "handshake_first: false"
	// With the shorter timeout the server hangs up on a silent client, and with the longer the client does.
	for _, setting := range []string{usual, "handshake_first: true, timeout: 1", "handshake_first: true, timeout: 20"} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			cert, key := certificate(t)
			nats, host := guarded(t, "tls { cert_file: %q, key_file: %q, ca_file: %[1]q, verify: true, %[3]s }", cert, key, setting)
			if setting == usual {
				refused(t, Options{URL: host}, "certificate")
				refused(t, Options{URL: host, CA: cert}, "tls")
			}
			letsIn(t, nats, Options{URL: host, CA: cert, Cert: cert, Key: key})
		})
	}
}

func TestANodeThatExpectsTLSDoesNotDoWithout(t *testing.T) {
	t.Parallel()
	cert, _ := certificate(t)
	_, host := guarded(t, "")
	refused(t, Options{URL: host, CA: cert}, "secure connection")
	refused(t, Options{URL: "tls://" + host}, "secure connection")
}

// lines hands a log's lines to a test.
type lines chan string

func (l lines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestAConnectionThatEndsForGoodIsAnErrorInTheLog(t *testing.T) {
	t.Parallel()
	_, host := guarded(t, "max_control_line: 1024")
	log := make(lines, 16)
	s := opened(t, Options{URL: host, Log: slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelError}))})
	if _, err := s.Put(t.Context(), store.Bans, strings.Repeat("k", maxKey), nil, store.Any); err == nil {
		t.Fatal("NATS took a subject that is longer than its lines")
	}
	select {
	case line := <-log:
		if !strings.Contains(line, "restart this node") || !strings.Contains(line, "control line") {
			t.Errorf("the log says %s", line)
		}
	case <-time.After(patience):
		t.Error("the log says nothing")
	}
}

func TestAnErrorThatRepeatsIsLoggedOnce(t *testing.T) {
	var c complaints
	var text bytes.Buffer
	for range 3 {
		c.warn(slog.New(slog.NewTextHandler(&text, nil)), "refused", errors.New("wrong password"))
	}
	if strings.Count(text.String(), "wrong password") != 1 {
		t.Errorf("the log is %q", &text)
	}
}
