package natstest

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
)

const asServer = "TANDEM_TEST_AS_NATS"

// Any test binary that imports this package is a NATS server too, whatever its TestMain does.
func init() {
	config := os.Getenv(asServer)
	if config == "" {
		return
	}
	nats, err := run(config)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	// The input ends with the test, however that dies.
	_, _ = io.Copy(io.Discard, os.Stdin)
	nats.Shutdown()
	os.Exit(0)
}

func run(config string) (*server.Server, error) {
	options, err := server.ProcessConfigFile(config)
	if err != nil {
		return nil, err
	}
	options.NoSigs = true
	nats, err := server.NewServer(options)
	if err != nil {
		return nil, err
	}
	nats.ConfigureLogger()
	nats.Start()
	return nats, nil
}

// A member is one server, running or not.
type member struct {
	name, address, config, log string

	inside  *server.Server
	process *exec.Cmd
}

func (m *member) running() bool { return m.inside != nil || m.process != nil }

func (m *member) start(t testing.TB, asProcess bool) {
	t.Helper()
	var err error
	if !asProcess {
		m.inside, err = run(m.config)
		check(t, err)
		return
	}
	self, err := os.Executable()
	check(t, err)
	process := exec.Command(self)
	process.Env, process.Stderr = append(os.Environ(), asServer+"="+m.config), os.Stderr
	_, err = process.StdinPipe()
	check(t, err)
	check(t, process.Start())
	m.process = process
}

func (m *member) kill() {
	if m.inside != nil {
		m.inside.Shutdown()
		m.inside.WaitForShutdown()
	}
	if m.process != nil {
		_ = m.process.Process.Kill()
		_ = m.process.Wait()
	}
	m.inside, m.process = nil, nil
}

func (m *member) lastWords() string {
	text, _ := os.ReadFile(m.log)
	lines := strings.Split(string(text), "\n")
	return strings.Join(lines[max(0, len(lines)-12):], "\n")
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
