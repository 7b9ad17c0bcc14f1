package main

import (
	"context"
	"crypto/tls"
	"log/slog"
	"path/filepath"

	"github.com/tandem/tandem/internal/certs"
	"github.com/tandem/tandem/internal/config"
)

// A certificateSource is a server's TLS, if it has any.
type certificateSource struct {
	config *tls.Config
	acme   *certs.ACME
}

func openCertificates(c *config.Config, log *slog.Logger) (s certificateSource, err error) {
	switch {
	case c.TLSCert != "":
		s.config, err = certs.FromFiles(c.TLSCert, c.TLSKey, log)
	case c.UsesACME():
		s.acme, err = certs.NewACME(certs.ACMEOptions{
			Domain: c.Domain, Email: c.ACMEEmail, Directory: c.ACMEDirectory, Roots: c.ACMECA, HTTP: c.ACMEHTTP,
			Folder: filepath.Join(c.Server.Data, "certificates"), Log: log,
		})
		if err == nil {
			s.config = s.acme.TLS()
		}
	}
	return s, err
}

// start is for when the server listens, since the authority calls back.
func (s certificateSource) start(ctx context.Context) {
	if s.acme != nil {
		go s.acme.Obtain(ctx)
	}
}

func (s certificateSource) close() {
	if s.acme != nil {
		s.acme.Close()
	}
}
