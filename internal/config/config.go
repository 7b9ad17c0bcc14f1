// Package config holds the settings of tandem serve. Each is declared once, in
// settings.go, and from that come its key in the TOML file, its environment variable,
// its flag and its lines in the commented file.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"path/filepath"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/table"
	"github.com/tandem/tandem/natsstore"
	"github.com/tandem/tandem/server"
)

// A Config is all that tandem serve can be told.
type Config struct {
	Server       server.Options
	WebTransport bool
	DrainTimeout time.Duration
	AdminToken   string

	Store natsstore.Options

	TLSCert, TLSKey                            string
	Domain                                     string
	ACMEDirectory, ACMECA, ACMEEmail, ACMEHTTP string

	LogFormat, LogLevel string
}

// Default is the configuration of a server that is told nothing.
func Default() *Config {
	return &Config{
		Server:        server.Options{Listen: "127.0.0.1:7777", Data: "tandem-data", RecordingBytes: 1 << 30},
		Store:         natsstore.Options{Prefix: "tandem"},
		WebTransport:  true,
		DrainTimeout:  20 * time.Second,
		ACMEDirectory: "https://acme-v02.api.letsencrypt.org/directory",
		LogFormat:     "text",
		LogLevel:      "info",
	}
}

// Sources are where settings come from. Flags win over the environment, and that over the file.
type Sources struct {
	// File is a path, or empty.
	File   string
	Getenv func(string) string
	// Flags has what was given, by the flag's name.
	Flags map[string]string
}

// Load reads and checks a configuration, and fills in what follows from it.
func Load(from Sources) (*Config, error) {
	c := Default()
	if from.File != "" {
		text, err := table.ReadText(from.File)
		if err != nil {
			return nil, err
		}
		if err := c.read(text, filepath.Dir(from.File)); err != nil {
			return nil, fmt.Errorf("%s: %w", from.File, err)
		}
	}
	for _, s := range c.settings() {
		if err := s.override(from); err != nil {
			return nil, err
		}
	}
	return c, c.complete()
}

// UsesACME reports whether the certificate comes from a certificate authority.
func (c *Config) UsesACME() bool { return c.Domain != "" && c.TLSCert == "" }

// complete applies the rules that concern several settings.
func (c *Config) complete() error {
	s := &c.Server
	c.Store.Data = s.Data
	host, port, _ := net.SplitHostPort(s.Listen) // it has been checked
	if s.PublicAddress == "" && c.Domain != "" && port != "0" {
		s.PublicAddress = net.JoinHostPort(c.Domain, port)
	}
	if s.PublicAddress != "" {
		s.PublicAddress, _, _ = pump.ParseAddress(s.PublicAddress)
		publicHost, publicPort, _ := net.SplitHostPort(s.PublicAddress)
		if s.PublicURL == "" && (c.Domain != "" || c.TLSCert != "") {
			s.PublicURL = "https://" + strings.TrimSuffix(net.JoinHostPort(cmp.Or(c.Domain, publicHost), publicPort), ":443")
		}
		if c.UsesACME() && c.ACMEHTTP == "" && publicPort != "443" {
			c.ACMEHTTP = net.JoinHostPort(host, "80")
		}
	}
	switch {
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("tls_cert and tls_key go together; give both, or neither")
	case c.Domain != "" && s.PublicAddress == "":
		return errors.New("a domain needs a port that is known; give listen one, or set public_address")
	case c.Store.URL != "" && s.PublicAddress == "" && s.PublicURL == "" && isWildcard(host):
		return fmt.Errorf("other nodes cannot send players to %s; with --nats, give this node's --public-address", s.Listen)
	}
	return nil
}

// isWildcard reports whether a host stands for all of a machine's addresses.
func isWildcard(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return host == "" || addr.IsUnspecified()
}
