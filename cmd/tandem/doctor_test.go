//go:build unix

package main

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/testca"
)

func TestTheDoctorPassesAServerAndThenFindsItsCertificateUntrusted(t *testing.T) {
	t.Parallel()
	cert, key := testca.Write(t, t.TempDir(), testca.Issue("127.0.0.1", time.Hour))
	serve := spawn(t, []string{"env", "TANDEM_LOG_FORMAT=json"}, "serve", "--listen", "127.0.0.1:0", "--tls-cert", cert, "--tls-key", key)
	address := serve.expect("#")

	well := spawn(t, nil, "doctor", address, "--json")
	if report := well.expect(`"checks"`); !strings.Contains(report, `"ok":true`) || !strings.Contains(report, `{"check":"join","status":"ok"`) || well.cmd.Wait() != nil {
		t.Errorf("it reported %s", report)
	}
	unwell := spawn(t, nil, "doctor", "https://"+address)
	if unwell.expect("no trusted authority"); unwell.cmd.Wait() == nil || !strings.HasPrefix(unwell.errors.String(), "tandem: tls failed: ") {
		t.Errorf("it ended with %q", &unwell.errors)
	}

	if err := serve.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := serve.cmd.Wait(); err != nil || !strings.Contains(serve.errors.String(), `"msg":"stopping"`) {
		t.Errorf("the server ended with %v: %s", err, &serve.errors)
	}
}
