package natsstore

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/tandem/tandem/internal/natstest"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

func refused(t *testing.T, options Options, cause string) {
	t.Helper()
	s, err := Open(t.Context(), options)
	if err == nil {
		s.Close()
	}
	if err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "secret") {
		t.Errorf("%+v gave %v, want %q and no password", options, err, cause)
	}
}

func TestBadOptionsNameTheirCauseAndNoPassword(t *testing.T) {
	t.Parallel()
	nats := natstest.Start(t, natstest.Options{Servers: 1, Config: "authorization { user: ada, password: right }"})
	host := strings.TrimPrefix(nats.URL(), "nats://")
	url := "nats://ada:right@" + host

	refused(t, Options{}, "needs a data folder")
	refused(t, Options{URL: url, Prefix: "a.>"}, "prefix")
	refused(t, Options{Data: t.TempDir(), Replicas: 3}, "one replica")
	refused(t, Options{URL: url, Replicas: 3}, "replicas")
	refused(t, Options{URL: url, Cert: "cert.pem"}, "needs both")
	refused(t, Options{URL: url, CA: "missing.pem"}, "missing.pem")
	refused(t, Options{URL: url, Credentials: "missing.creds"}, "missing.creds")
	refused(t, Options{URL: "nats://ada:secret@" + host}, "Authorization")
	for _, password := range []string{"secret%", "1/secret", "1#secret"} {
		refused(t, Options{URL: "nats://ada:" + password + "@" + host}, "malformed")
	}
	if hosts, err := hostsOf("nats://secret,more@" + host); err == nil {
		t.Errorf("a token with a comma gave the hosts %q", hosts)
	}
	opened(t, Options{URL: url}).Close()
	nats.Kill(0)
	refused(t, Options{URL: "ada:secret@" + host}, "cannot connect to NATS at "+host)
}

func TestAServerWithoutJetStreamIsRefused(t *testing.T) {
	t.Parallel()
	nats, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true})
	storetest.Want(t, err, nil)
	nats.Start()
	defer nats.Shutdown()
	nats.ReadyForConnections(patience)
	refused(t, Options{URL: nats.ClientURL()}, "JetStream is off")
}

func TestANewerFormatIsRefused(t *testing.T) {
	t.Parallel()
	options := Options{Data: t.TempDir()}
	s := opened(t, options)
	config := s.streamConfig(store.Bans)
	config.Metadata[formatField] = "2"
	_, err := s.js.UpdateStream(t.Context(), config)
	storetest.Want(t, err, nil)
	s.Close()
	refused(t, options, `tandem_bans: it is in format "2"`)

	storetest.Want(t, os.WriteFile(filepath.Join(options.Data, "store", formatFile), []byte(formatHeader+"3\n"), 0o600), nil)
	refused(t, options, `format "3"`)
}

func TestDeploymentsWithTheirOwnPrefixesShareAServer(t *testing.T) {
	t.Parallel()
	url := natstest.Start(t, natstest.Options{Servers: 1}).URL()
	live, staging := opened(t, Options{URL: url}), opened(t, Options{URL: url, Prefix: "tandem_staging"})
	storetest.Put(t, staging, store.Bans, store.Key("only in staging"), nil, store.Absent)
	storetest.Run(t, live, opened(t, Options{URL: url}))
}

func TestAClusterOfTwoKeepsOneCopy(t *testing.T) {
	natstest.SkipUnlessAsked(t)
	t.Parallel()
	if s := opened(t, Options{URL: natstest.Start(t, natstest.Options{Servers: 2}).URL()}); s.replicas != 1 {
		t.Errorf("it keeps %d", s.replicas)
	}
}
