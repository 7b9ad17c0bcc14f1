package natsstore

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/tandem/tandem/internal/store"
)

// identityOf returns the settings by which this node and NATS know each other, beside
// what the URL holds.
func identityOf(options Options) (settings []nats.Option, err error) {
	if options.Credentials != "" {
		user, err := userIn(options.Credentials)
		if err != nil {
			return nil, fmt.Errorf("cannot use the NATS credentials in %s: %w", options.Credentials, err)
		}
		settings = append(settings, user)
	}
	if options.CA != "" {
		settings = append(settings, nats.RootCAs(options.CA))
	}
	if (options.Cert == "") != (options.Key == "") {
		return nil, errors.New("a client certificate for NATS needs both its file and its key's")
	}
	if options.Cert != "" {
		settings = append(settings, nats.ClientCert(options.Cert, options.Key))
	}
	return settings, nil
}

// userIn tells a .creds file from a bare seed, which the client would send as if it were a JWT.
func userIn(path string) (nats.Option, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	defer clear(text)
	if bytes.Contains(text, []byte("BEGIN NATS USER JWT")) {
		return nats.UserCredentials(path), nil
	}
	return nats.NkeyOptionFromSeed(path)
}

// tryRights uses the prefix's subjects once, since opening streams that exist does not.
// Nobody listens to this question, and no stream keeps it.
func (s *natsStore) tryRights() error {
	if s.embedded != nil {
		return nil
	}
	if told, err := s.conn.SubscribeSync(s.told(store.Buckets[0])); err == nil {
		_ = told.Unsubscribe()
	}
	// A connection that fails here is waited for by the calls that follow.
	_ = s.conn.Publish(s.prefix+".ask.rights", nil)
	_ = s.conn.FlushTimeout(2 * time.Second)
	if err := s.conn.LastError(); errors.Is(err, nats.ErrPermissionViolation) {
		return err
	}
	return nil
}
