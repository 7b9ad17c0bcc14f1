//go:build unix

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

const asCommand = "TANDEM_TEST_AS_COMMAND"

// The test binary is the command too, so that tests can run real processes.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// A process is a running tandem.
type process struct {
	t      *testing.T
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	errors strings.Builder
}

// spawn runs tandem, behind the words of a wrapper if there are any.
func spawn(t *testing.T, wrapper []string, args ...string) *process {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	words := append(append(wrapper[:len(wrapper):len(wrapper)], self), args...)
	p := &process{t: t, cmd: exec.CommandContext(ctx, words[0], words[1:]...)}
	p.cmd.Env, p.cmd.Dir, p.cmd.Stderr = append(os.Environ(), asCommand+"=1"), t.TempDir(), &p.errors
	p.in, _ = p.cmd.StdinPipe()
	out, _ := p.cmd.StdoutPipe()
	p.out = bufio.NewReader(out)
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		cancel()
		_ = p.cmd.Wait()
	})
	return p
}

// expect returns the next line of output that holds want.
func (p *process) expect(want string) string {
	p.t.Helper()
	for {
		line, err := p.out.ReadString('\n')
		if err != nil {
			p.t.Fatalf("%v ended with %v before it printed %s: %s", p.cmd.Args, p.cmd.Wait(), want, &p.errors)
		}
		if strings.Contains(line, want) {
			return strings.TrimSpace(line)
		}
	}
}

func (p *process) say(line string) {
	p.t.Helper()
	if _, err := io.WriteString(p.in, line+"\n"); err != nil {
		p.t.Fatal(err)
	}
}

type benchResult struct{ Expected, Delivered int }

func (p *process) benchResult() (result benchResult) {
	p.t.Helper()
	if err := json.Unmarshal([]byte(p.expect(`"age_ms":{"p50":`)), &result); err != nil {
		p.t.Fatal(err)
	}
	return result
}

func TestServeTakesPlayersUntilSIGTERMAndTheyCarryOnAfterARestart(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	serve := spawn(t, nil, "serve", "--listen", "127.0.0.1:0", "--data", data)
	address := serve.expect("#")

	bench := spawn(t, nil, "bench", address, "--clients", "8", "--duration", "1s", "--link", "lan", "--json")
	if result := bench.benchResult(); result.Expected != 8*7*20 || result.Delivered == 0 {
		t.Errorf("the bench gave %+v", result)
	}
	if err := bench.cmd.Wait(); err != nil || !strings.Contains(bench.errors.String(), "\nmeasuring\n") {
		t.Errorf("the bench ended with %v and the progress %q", err, &bench.errors)
	}

	client := spawn(t, nil, "client", address)
	client.say(`{"id":1,"op":"quick"}`)
	client.expect(`"ok":true`)
	if err := serve.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if err := serve.cmd.Wait(); err != nil {
		t.Errorf("the server ended with %v: %s", err, &serve.errors)
	}
	hostPort, _, _ := strings.Cut(address, "#")
	spawn(t, nil, "serve", "--listen", hostPort, "--data", data).expect(address)
	client.say(`{"id":2,"op":"set","key":"level","value":2}`)
	client.expect(`"id":2,"ok":true`)
}

func TestAFailureIsOneLineThatNamesItsCause(t *testing.T) {
	t.Parallel()
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	taken := silent.LocalAddr().String()

	running := map[string]*process{}
	for cause, args := range map[string]string{
		"in use":           "serve --listen " + taken,
		"missing.toml":     "serve --config missing.toml",
		taken:              "bench " + taken + " --clients 2 --link lan",
		"give one address": "bench",
		"nowhere":          "bench " + taken + " --traces nowhere",
		"--room-size":      "bench " + taken + " --room-size 1",
		"wify":             "lag --listen 127.0.0.1:0 --to " + taken + " --link wify",
		"--help":           "serve --lissen x",
		"unknown command":  "serf",
	} {
		running[cause] = spawn(t, nil, strings.Fields(args)...)
	}
	for cause, p := range running {
		err := p.cmd.Wait()
		_, failure, _ := strings.Cut(p.errors.String(), "tandem: ")
		if err == nil || !strings.Contains(failure, cause) || strings.Count(failure, "\n") != 1 {
			t.Errorf("%v ended with %v and printed %q", p.cmd.Args[1:], err, &p.errors)
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range rootCommand().Commands() {
		if !strings.Contains(cmd.Example, "tandem "+cmd.Name()) {
			t.Errorf("%s has none", cmd.Name())
		}
	}
}

// joinPark starts a client that is in the room "park".
func joinPark(t *testing.T, wrapper []string, address string) *process {
	t.Helper()
	p := spawn(t, wrapper, "client", address)
	p.say(`{"id":1,"op":"join","room":"park","create":true}`)
	p.expect(`"id":1,"ok":true`)
	return p
}

func TestAHostIsReplacedWhenItsProcessIsKilledOrEnds(t *testing.T) {
	t.Parallel()
	address := spawn(t, nil, "serve", "--listen", "127.0.0.1:0").expect("#")
	first, second, third := joinPark(t, nil, address), joinPark(t, nil, address), joinPark(t, nil, address)
	peers := map[string]*process{`"peer":3}`: second, `"peer":5}`: third}

	start := time.Now()
	if err := first.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	third.say(`{"op":"send","name":"anybody there?","value":1,"to":"host"}`)
	_, named, _ := strings.Cut(third.expect(`"event":"host"`), ",")
	t.Logf("a new host came %v after the kill", time.Since(start))
	peers[named].expect("anybody there?")

	start = time.Now()
	peers[named].in.Close()
	delete(peers, named)
	for last, p := range peers {
		p.expect(`"event":"host",` + last)
	}
	t.Logf("a new host came %v after the clean leave", time.Since(start))
}
