// Package config holds the settings of tandem serve. Each is declared once, in
// settings.go, and from that come its key in the TOML file, its environment variable,
// its flag and its lines in the commented file.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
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
		Store:         natsstore.Options{Prefix: "tandem", Budget: 16 << 30},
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
	c, given := Default(), givenAt{}
	settings := given.watch(c.settings())
	if from.File != "" {
		text, err := table.ReadText(from.File)
		if err != nil {
			return nil, err
		}
		if err := read(settings, from.File, text); err != nil {
			return nil, err
		}
	}
	for _, s := range settings {
		if err := s.override(from); err != nil {
			return nil, err
		}
	}
	if _, set := given["listen"]; !set && c.Server.LAN.Name != "" {
		c.Server.Listen = "0.0.0.0:7777"
	}
	c.complete()
	if key, err := c.conflict(); err != nil {
		return nil, given[key].blame(err)
	}
	return c, nil
}

// givenAt has, by key, the entry that last gave a setting.
type givenAt map[string]entry

func (g givenAt) watch(settings []setting) []setting {
	for i, s := range settings {
		settings[i].value.set = func(e entry) error {
			g[s.key] = e
			return s.value.set(e)
		}
	}
	return settings
}

// UsesACME reports whether the certificate comes from a certificate authority.
func (c *Config) UsesACME() bool { return c.Domain != "" && c.TLSCert == "" }

// complete fills in the settings that follow from others.
func (c *Config) complete() {
	s := &c.Server
	c.Store.Data = s.Data
	host, port, _ := net.SplitHostPort(s.Listen) // it has been checked
	if s.PublicAddress == "" && c.Domain != "" && port != "0" {
		s.PublicAddress = net.JoinHostPort(c.Domain, port)
	}
	if _, _, err := net.SplitHostPort(s.PublicAddress); err != nil && s.PublicAddress != "" && port != "0" {
		s.PublicAddress = net.JoinHostPort(strings.Trim(s.PublicAddress, "[] "), port)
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
}

// conflict finds a setting that does not fit the others.
func (c *Config) conflict() (key string, _ error) {
	s := &c.Server
	host, _, _ := net.SplitHostPort(s.Listen)
	switch {
	case c.TLSCert != "" && c.TLSKey == "":
		return "tls_cert", errors.New("it needs tls_key too")
	case c.TLSCert == "" && c.TLSKey != "":
		return "tls_key", errors.New("it needs tls_cert too")
	case c.Domain != "" && s.PublicAddress == "":
		return "domain", errors.New("it needs a port that is known; give listen one, or set public_address")
	case c.Store.URL != "" && s.PublicAddress == "" && s.PublicURL == "" && isWildcard(host):
		return "nats", fmt.Errorf("other nodes cannot send players to %s; give this node's --public-address", s.Listen)
	case len(s.Regions) > 0 && s.Region == "":
		return "regions", errors.New("set region too, to the one that this server is in")
	case len(s.Regions) > 0 && s.Regions[s.Region] == "":
		return "region", fmt.Errorf("%q is not one of the regions %q", s.Region, slices.Sorted(maps.Keys(s.Regions)))
	}
	return "", nil
}

// isWildcard reports whether a host stands for all of a machine's addresses.
func isWildcard(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return host == "" || addr.IsUnspecified()
}
