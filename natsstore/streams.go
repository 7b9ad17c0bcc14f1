package natsstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tandem/tandem/internal/store"
)

// Each bucket is a stream that keeps one message, a head, for each key:
//
//	PREFIX.BUCKET.KEY.=                   a head; the "=" lets "KEY.>" match KEY too
//	PREFIX.told.BUCKET.KEY.=              the same, as NATS repeats it to followers
//	PREFIX.chunks.UPLOAD.INDEX.BUCKET.KEY a piece of a large value
//	PREFIX.ask.NAME                       a question, not stored
const (
	chunks store.Bucket = "chunks"

	format      = "1"
	formatField = "tandem_format"

	// maxKey keeps a subject within NATS's protocol line of 4,096 bytes.
	maxKey = 3000
)

func (s *natsStore) stream(b store.Bucket) string { return s.prefix + "_" + string(b) }

func (s *natsStore) subject(b store.Bucket, key string) string {
	return s.prefix + "." + string(b) + "." + key + ".="
}

// under matches the subjects of the keys that start with prefix.
func (s *natsStore) under(b store.Bucket, prefix string) string {
	if prefix != "" {
		prefix += "."
	}
	return s.prefix + "." + string(b) + "." + prefix + ">"
}

func (s *natsStore) told(b store.Bucket) string { return s.prefix + ".told." + string(b) + ".>" }

func (s *natsStore) keyOf(b store.Bucket, subject string) string {
	return strings.TrimSuffix(subject[min(len(subject), len(s.prefix)+len(b)+2):], ".=")
}

// isKey reports whether text is safe inside a subject.
func isKey(text string) bool {
	last := byte('.')
	for _, c := range []byte(text) {
		word := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '-' || c == '_'
		if !word && (c != '.' || last == '.') {
			return false
		}
		last = c
	}
	return last != '.' && len(text) <= maxKey
}

func checkKey(key string) error {
	if !isKey(key) {
		return fmt.Errorf("%.60q is not a key of at most %d bytes", key, maxKey)
	}
	return nil
}

func (s *natsStore) streamConfig(b store.Bucket) jetstream.StreamConfig {
	config := jetstream.StreamConfig{
		Name:        s.stream(b),
		Subjects:    []string{s.under(b, "")},
		Storage:     jetstream.FileStorage,
		Replicas:    s.replicas,
		Duplicates:  2 * patience,
		AllowDirect: true,
		Metadata:    map[string]string{formatField: format},
	}
	if b == chunks {
		config.MaxMsgsPerSubject = 1
	} else {
		// Each head removes the one before by a rollup. A limit of one would leave no trace
		// of that on disk, so after a crash a deleted key whose marker had expired would come
		// back: https://github.com/nats-io/nats-server/issues/8505
		config.AllowRollup, config.AllowMsgTTL = true, true
		// This limit is never reached. A stream that has one gets blocks of 4 MiB in place
		// of 8, and NATS keeps each block that is in use in memory.
		config.MaxMsgsPerSubject = 64
	}
	// NATS keeps each of its pooled buffers as large as the largest message that it has repeated, so only
	// the buckets that nodes follow, whose values are small, are repeated. A follower of another has to ask.
	if b == store.Directory || b == store.Scores || b == store.Bans {
		config.RePublish = &jetstream.RePublish{Source: s.under(b, ""), Destination: s.told(b)}
	}
	return config
}

func (s *natsStore) openStreams(ctx context.Context, options Options) error {
	s.replicas = cmp.Or(options.Replicas, 3)
	if s.conn.ConnectedClusterName() == "" && options.Replicas == 0 {
		s.replicas = 1
	}
	var major, minor int
	version := s.conn.ConnectedServerVersion()
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err == nil && major == 2 && minor < 12 {
		return fmt.Errorf("the NATS server is version %s; upgrade it to 2.12 or later", version)
	}
	for _, b := range append([]store.Bucket{chunks}, store.Buckets[:]...) {
		began := time.Now()
		err := s.manage(ctx, func(ctx context.Context) error {
			err := s.openStream(ctx, b)
			if codeOf(err) == codeNoPeers && options.Replicas == 0 && s.replicas == 3 && s.isPair(err) && time.Since(began) > 3*time.Second {
				s.log.Warn("the NATS cluster has fewer than three servers, so each value is kept on only one")
				s.replicas = 1
			}
			if on, _ := s.conn.ConnectedServerJetStream(); errors.Is(err, nats.ErrNoResponders) && !on && s.conn.IsConnected() {
				return jetstream.ErrJetStreamNotEnabled
			}
			return err
		})
		if code := codeOf(err); code == jetstream.JSErrCodeJetStreamNotEnabled || code == jetstream.JSErrCodeJetStreamNotEnabledForAccount {
			return errors.New("JetStream is off on this NATS server or account; start nats-server with --jetstream")
		}
		if err != nil {
			return fmt.Errorf("cannot open the NATS stream %s: %w", s.stream(b), err)
		}
	}
	return nil
}

// isPair tells a cluster that is too small from one that has a server down.
func (s *natsStore) isPair(noPeers error) bool {
	return !strings.Contains(noPeers.Error(), "offline") && len(s.conn.Servers()) < 3
}

// openStream leaves a stream that exists as it is, so an operator may move or scale it.
func (s *natsStore) openStream(ctx context.Context, b store.Bucket) error {
	stream, err := s.js.Stream(ctx, s.stream(b))
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = s.js.CreateStream(ctx, s.streamConfig(b))
	}
	if err != nil {
		return err
	}
	info := stream.CachedInfo()
	switch found := info.Config.Metadata[formatField]; {
	case found == "":
		return errors.New("it was not made by Tandem; choose another prefix")
	case found != format:
		return newerFormat(found)
	case info.Cluster != nil && info.Cluster.Leader == "":
		return errNoLeader
	}
	if setting := drift(info.Config, s.streamConfig(b)); setting != "" {
		return fmt.Errorf("its %s was changed, which would lose or refuse data; change it back with `nats stream edit`", setting)
	}
	s.replicas = info.Config.Replicas
	return nil
}

func newerFormat(found string) error {
	return fmt.Errorf("it is in format %.20q, and this server reads format %s; upgrade the server", found, format)
}
