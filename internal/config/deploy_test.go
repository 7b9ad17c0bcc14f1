package config

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	nats "github.com/nats-io/nats-server/v2/server"
)

const deploy = "../../deploy/"

func deployFile(t *testing.T, name string) string {
	text, err := os.ReadFile(deploy + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r", "")
}

func expectTimeToDrain(t *testing.T, text, key string) {
	t.Helper()
	grace, err := time.ParseDuration(regexp.MustCompile(key + `(\w+)`).FindStringSubmatch(text)[1])
	if err != nil || grace <= Default().DrainTimeout {
		t.Errorf("%s%v leaves no time to drain: %v", key, grace, err)
	}
}

func TestTheContainersSettingsAreTheServers(t *testing.T) {
	compose := deployFile(t, "compose.yaml")
	text := deployFile(t, "Dockerfile") + regexp.MustCompile(`\$\{[^}]*\}`).ReplaceAllString(compose, "something-long-enough")
	environment := pairs{}
	for _, pair := range regexp.MustCompile(`(TANDEM_\w+)(?:=|: )"?([^"\n]*)`).FindAllStringSubmatch(text, -1) {
		if !slices.ContainsFunc(Default().settings(), func(s setting) bool { return s.variable() == pair[1] }) {
			t.Errorf("%s is no setting", pair[1])
		}
		environment[pair[1]] = pair[2]
	}
	c, err := load(t.TempDir(), "", environment, nil)
	if err != nil || c.Server.Listen != "0.0.0.0:7777" || len(splitList(c.Store.URL)) != 3 {
		t.Errorf("they give %v, %v", c, err)
	}
	expectTimeToDrain(t, compose, "stop_grace_period: ")
}

func TestTheUnitsFileAndFlagsAreTheServers(t *testing.T) {
	unit := deployFile(t, "tandem.service")
	for _, flag := range regexp.MustCompile(` --([\w-]+)`).FindAllStringSubmatch(unit, -1) {
		if flag[1] != "config" && !slices.ContainsFunc(Flags(), func(f Flag) bool { return f.Name == flag[1] }) {
			t.Errorf("--%s is no flag", flag[1])
		}
	}
	if c, err := load(t.TempDir(), deployFile(t, "tandem.toml"), nil, nil); err != nil || c.Server.PublicURL != "https://play.example.com" || len(c.Server.Apps) != 1 {
		t.Errorf("the file gives %v, %v", c, err)
	}
	expectTimeToDrain(t, unit, "TimeoutStopSec=")
}

func TestNATSReadsItsFileAndSyncsEveryWrite(t *testing.T) {
	t.Setenv("NATS_NAME", "nats1")
	t.Setenv("NATS_PASSWORD", `"12e4"`)
	o, err := nats.ProcessConfigFile(deploy + "nats.conf")
	if err != nil || !o.JetStream || !o.SyncAlways || len(o.Routes) != 3 || o.Password != "12e4" {
		t.Errorf("it gives %+v, %v", o, err)
	}
}
