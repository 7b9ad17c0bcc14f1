package natsstore

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// connect calls deny whenever NATS refuses its user a subject.
func (s *natsStore) connect(options Options, deny func(error)) (err error) {
	settings := []nats.Option{
		nats.Name("tandem"),
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(100 * time.Millisecond),
		nats.ReconnectJitter(100*time.Millisecond, 100*time.Millisecond),
		// A write held back for a reconnection would land after its caller gave up.
		nats.ReconnectBufSize(-1),
		nats.NoCallbacksAfterClientClose(),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			if errors.Is(err, nats.ErrPermissionViolation) {
				deny(err)
			}
			if !errors.Is(err, nats.ErrSlowConsumer) { // a follower reads what it dropped
				s.complaints.warn(s.log, "NATS reports an error", err)
			}
		}),
		// The client never reconnects after an error of the server's that it does not know.
		nats.ClosedHandler(func(c *nats.Conn) {
			s.log.Error("NATS ended the connection for good; mend the cause, and restart this node", "error", c.LastError())
		}),
	}
	if options.URL != "" {
		s.conn, err = s.dial(options, settings)
	} else if s.embedded, err = startEmbedded(filepath.Join(options.Data, "store"), cmp.Or(max(options.Budget, 0), defaultBudget), s.log); err == nil {
		s.conn, err = nats.Connect("", append(settings, nats.InProcessServer(s.embedded), nats.Timeout(patience))...)
	}
	if err != nil {
		return err
	}
	if limit := s.conn.MaxPayload(); limit < minPayload {
		return fmt.Errorf("NATS takes messages of only %d bytes; set its max_payload to 1MB", limit)
	}
	if s.js, err = jetstream.New(s.conn); err != nil {
		return err
	}
	return s.replies.listen(s.conn)
}

func (s *natsStore) dial(options Options, settings []nats.Option) (*nats.Conn, error) {
	hosts, err := hostsOf(options.URL)
	if err != nil {
		return nil, err
	}
	settings = append(settings,
		// A server that hangs, and so closes nothing, is left within four seconds.
		nats.PingInterval(time.Second),
		nats.MaxPingsOutstanding(3),
		nats.FlusherTimeout(4*time.Second),
		// A write that timed out leaves half a message, and what followed would be read as its rest.
		nats.ReconnectOnFlusherError(),
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) { s.complaints.warn(s.log, "cannot connect to NATS again", err) }),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { s.log.Warn("lost the connection to NATS", "error", err) }),
		nats.ReconnectHandler(func(c *nats.Conn) { s.log.Info("connected to NATS again", "server", c.ConnectedAddr()) }),
	)
	identity, err := identityOf(options)
	if err != nil {
		return nil, err
	}
	settings = append(settings, identity...)
	conn, err := nats.Connect(options.URL, settings...)
	if saidNothing(err) {
		if secure, failed := nats.Connect(options.URL, append(settings, nats.TLSHandshakeFirst())...); failed == nil {
			return secure, nil
		} else if !os.IsTimeout(failed) {
			err = failed
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS at %s: %w", strings.Join(hosts, ", "), err)
	}
	return conn, nil
}

// saidNothing is true of a server with handshake_first, which waits for TLS to begin.
// Either end may give up first.
func saidNothing(err error) bool {
	if silence, ok := errors.AsType[*net.OpError](err); ok {
		return silence.Op == "read" && silence.Timeout()
	}
	return errors.Is(err, io.EOF) && !errors.Is(err, nats.ErrTLS)
}

// hostsOf returns what may be shown of a list of URLs. Its error quotes nothing, because
// no one can tell which part of a malformed URL is the password.
func hostsOf(list string) ([]string, error) {
	malformed := errors.New("the NATS URL is malformed; write nats://user:password@host:4222, with commas between servers, and percent-encode any punctuation in the password")
	var hosts []string
	for text := range strings.SplitSeq(list, ",") {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		if !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		parsed, err := url.Parse(text)
		if err != nil || parsed.Host == "" || strings.Contains(parsed.Path+parsed.RawQuery+parsed.Fragment, "@") {
			return nil, malformed
		}
		// A comma in a password makes a first server that has none.
		if parsed.User != nil && len(hosts) > 0 && !strings.Contains(strings.Split(list, ",")[0], "@") {
			return nil, malformed
		}
		hosts = append(hosts, parsed.Host)
	}
	if len(hosts) == 0 {
		return nil, malformed
	}
	return hosts, nil
}
