package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/server"
)

type pairs = map[string]string

func load(folder, text string, environment, flags pairs) (*Config, error) {
	path := filepath.Join(folder, "tandem.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return nil, err
	}
	return Load(Sources{File: path, Getenv: func(name string) string { return environment[name] }, Flags: flags})
}

func parse(t *testing.T, text string) *Config {
	t.Helper()
	c := Default()
	if err := read(c.settings(), "file", text); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "listen = \"0.0.0.0:7777\"\n\n[limits]\nroom_players = 16\n"
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	want := Default()
	want.Server.Listen, want.Server.Limits = "0.0.0.0:7777", map[string]int{"room_players": 16}
	for _, text := range []string{clean, "\ufeff" + windows, wide, strings.ToUpper(clean), strings.ReplaceAll(clean, "_", "-")} {
		want.Store.Data = want.Server.Data
		if got, err := load(t.TempDir(), text, nil, nil); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestNamesAndSecretsKeepTheirSpelling(t *testing.T) {
	s := parse(t, "[HOST_KEYS]\nRace = \"Secret\"\n[Apps.Race.Boards.\"Lap/*\"]\nLower_Wins = true\n[apps.Race]\nrequire_login = true").Server
	want := map[string]server.App{"Race": {RequireLogin: true, Boards: map[string]server.Board{"Lap/*": {LowerWins: true}}}}
	if s.HostKeys["Race"] != "Secret" || !reflect.DeepEqual(s.Apps, want) {
		t.Errorf("it gave %v and %+v", s.HostKeys, s.Apps)
	}
}

func TestFlagsWinOverTheEnvironmentAndThatOverTheFile(t *testing.T) {
	c, err := load(t.TempDir(), "loops = 1\nregion = \"file\"\nlog_level = \"warn\"\norigins = [\"a.example\"]\n[limits]\nrooms = 5\nsessions = 6",
		pairs{"TANDEM_LOOPS": "2", "TANDEM_REGION": "variable", "TANDEM_LIMITS": "sessions=7", "TANDEM_WEBTRANSPORT": "false"},
		pairs{"loops": "0", "origins": "b.example, c.example"})
	if err != nil {
		t.Fatal(err)
	}
	s := c.Server
	if got := fmt.Sprintln(s.Loops, s.Region, c.LogLevel, s.Origins, s.Limits, c.WebTransport); got != "0 variable warn [b.example c.example] map[rooms:5 sessions:7] false\n" {
		t.Errorf("it gave %s", got)
	}
}

func TestPathsInAFileAreRelativeToIt(t *testing.T) {
	folder, elsewhere := t.TempDir(), filepath.Join(t.TempDir(), "cert.pem")
	const key = "-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEAWGZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmY=\n-----END PUBLIC KEY-----\n"
	if err := os.WriteFile(filepath.Join(folder, "login.pem"), []byte(key), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := load(folder, "data = 'state'\ntls_cert = '"+elsewhere+"'\napps.race.login_keys = ['login.pem']", nil, pairs{"tls-key": "key.pem"})
	if err != nil || c.Server.Data != filepath.Join(folder, "state") || c.TLSCert != elsewhere || c.TLSKey != "key.pem" || c.Server.Apps["race"].LoginKeys[0] != key {
		t.Errorf("it gave %v, %v", c, err)
	}
}

func TestAMistakeInAFileNamesItsLine(t *testing.T) {
	for text, want := range (pairs{
		`lissen = "x"`:                                 `line 3: lissen: there is no such setting`,
		`loops = "two"`:                                "line 3: loops: it must be a whole number",
		"listen = 0.0.0.0:7777":                        "straight quotes",
		`listen = "7777"`:                              "line 3: listen: \"7777\" is not host:port",
		`listen = ""`:                                  "line 3: listen: it cannot be empty",
		`data = "C:\data"`:                             "single quotes",
		`public_address = "0.0.0.0:7777"`:              "line 3: public_address:",
		`public_url = "http://example.com"`:            "line 3: public_url:",
		`domain = "https://example.com"`:               "line 3: domain:",
		`nats = "http://a:hunter2@b"`:                  "line 3: nats:",
		`drain_timeout = 20`:                           "line 3: drain_timeout: it must be a length of time",
		`webtransport = "no"`:                          "line 3: webtransport: it must be true or false",
		`log_level = "loud"`:                           "line 3: log_level: \"loud\" is not one of debug",
		`admin_token = "hunter2"`:                      "line 3: admin_token: it has 7 characters",
		`origins = "*"`:                                "line 3: origins: it must be a list",
		"trusted_proxies = [\n'::1', # a\n'nginx',\n]": "line 5: trusted_proxies:",
		"limits = 3":                                   "line 3: limits: it must be a table",
		"[[limits]]":                                   "line 3: limits: it must be a table",
		"[limits]\nroom_dogs = 1":                      "line 4: limits.room_dogs: there is no such setting",
		"[limits]\nlisten = \":1\"":                    "line 4: limits.listen: it does not belong in [limits]",
		"[limits]\nrooms = 0":                          "line 4: limits.rooms: it must be a whole number from 1 to 1000000",
		"[limits]\nrooms = 1\nROOMS = 2":               "line 5: limits.ROOMS: it is set twice, first in line 4",
		"[limits]\nrooms = 1\nrooms = 2":               "line 5:",
		"[host_keys]\nrace = \"\"":                     "line 4: host_keys.race: it cannot be empty",
		"[regions]\neu = \"a:b\"":                      "line 4: regions.eu:",
		"region = 'EU'\nregions.eu = 'a:1'":            `line 3: region: "EU" is not one of the regions ["eu"]`,
		"[regions]\neu = 'a:1'":                        "line 3: regions: set region",
		"tls_key = 'key.pem'":                          "line 3: tls_key: it needs tls_cert",
		"[apps.a]\nlogin_secrets = ['hunter2']":        "line 4: apps.a.login_secrets:",
		"[apps.a]\nlogin_keys = ['none.pem']":          "line 4: apps.a.login_keys: cannot read",
		"[apps.a]\nlogin_keys = ['tandem.toml']":       "line 4: apps.a.login_keys: tandem.toml: login key 1 is not PEM",
		"[apps.a]\nboards = {b = {lowest = true}}":     "line 4: apps.a.boards.b.lowest: there is no such setting",
	}) {
		_, err := load(t.TempDir(), "# two lines\r\n\r\n"+text, nil, nil)
		if got := fmt.Sprint(err); !strings.Contains(got, want) || !strings.Contains(got, "tandem.toml: line ") || strings.Contains(got, "hunter2") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestAMistakeElsewhereNamesItsFlagOrVariable(t *testing.T) {
	for want, c := range map[string]struct{ environment, flags pairs }{
		"TANDEM_LOOPS: it must be":        {environment: pairs{"TANDEM_LOOPS": "all"}},
		"--limits: rooms: it must be":     {flags: pairs{"limits": "rooms=0"}},
		"--regions: write it as name=":    {flags: pairs{"regions": "eu"}},
		"--origins: \"a b\" is not":       {flags: pairs{"origins": "a b"}},
		"--tls-cert: it needs tls_key":    {flags: pairs{"tls-cert": "cert.pem"}},
		"give this node's --public-addre": {flags: pairs{"listen": ":7777", "nats": "nats://10.0.0.1"}},
	} {
		if _, err := load(t.TempDir(), "", c.environment, c.flags); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v gave %v", c, err)
		}
	}
}

func TestAServerForALANListensEverywhereUnlessToldOtherwise(t *testing.T) {
	for want, text := range (pairs{"0.0.0.0:7777": "", "127.0.0.1:7777": "listen = '127.0.0.1:7777'"}) {
		if c, err := load(t.TempDir(), text, nil, pairs{"lan": "Den"}); err != nil || c.Server.Listen != want || c.Server.LAN.Name != "Den" {
			t.Errorf("%q gave %v, %v", text, c, err)
		}
	}
}

func TestPublicAddressesFollowFromTheDomain(t *testing.T) {
	for want, flags := range map[string]pairs{
		"a.example:443 https://a.example ":                 {"domain": "a.example", "listen": ":443"},
		"a.example:7777 https://a.example:7777 :80":        {"domain": "a.example", "listen": ":7777"},
		"a.example:9000  ":                                 {"public-address": "a.example", "listen": ":9000"},
		"[2001:db8::1]:9000  ":                             {"public-address": "2001:db8::1", "listen": ":9000"},
		"192.0.2.1:443 https://a.example ":                 {"domain": "a.example", "public-address": "192.0.2.1:443"},
		"a.example:7777 https://a.example:7777 ":           {"public-address": "a.example", "tls-cert": "c", "tls-key": "k"},
		"a.example:7777 https://b.example/rt 127.0.0.1:80": {"domain": "a.example", "public-url": "https://b.example/rt"},
	} {
		c, err := load(t.TempDir(), "", nil, flags)
		if err != nil || c.Server.PublicAddress+" "+c.Server.PublicURL+" "+c.ACMEHTTP != want {
			t.Errorf("%v gave %v, %v", flags, c, err)
		}
	}
}

func TestTheCommentedFileIsTheDefaultsAndItsExamplesWork(t *testing.T) {
	text := Commented()
	if got := parse(t, text); !reflect.DeepEqual(got, Default()) {
		t.Errorf("it gives %v", got)
	}
	c := parse(t, regexp.MustCompile(`(?m)^# (\w+ = |\[)`).ReplaceAllString(text, "$1"))
	if set, err := limits.Changed(c.Server.Limits); err != nil || *set != *limits.Defaults() || len(c.Server.Limits) != int(limits.Count) {
		t.Errorf("its limits are %v, %v", c.Server.Limits, err)
	}
	for _, key := range regexp.MustCompile(`(\w+) (=|is set)`).FindAllStringSubmatch(c.String(), -1) {
		if !strings.Contains(text, key[1]+" = ") {
			t.Errorf("it does not show %s", key[1])
		}
	}
	if len(c.Server.Apps["race"].Boards) == 0 || strings.Contains(c.String(), "random") {
		t.Errorf("the examples are missing, or their secrets are printed:\n%v", c)
	}
}

func TestTheManualHasEverySetting(t *testing.T) {
	manual, err := os.ReadFile("../../docs/server.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range Default().settings() {
		if !regexp.MustCompile("(?m)^\\|[^|]*`\\[?" + s.key + "[].`]").Match(manual) {
			t.Errorf("docs/server.md has no row for %s", s.key)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("listen = ':1'\norigins = ['*', [1]]\n[limits]\nrooms = 16\n[[apps]]\na.b = {c = [{d = 1}]}")
	f.Add("regions = {eu = 'a:1'}\n[apps.a.boards.'b']\nhost_only = true")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(fold(text), "login_keys") {
			t.Skip("it would open files")
		}
		c := Default()
		if err := read(c.settings(), "file", text); err != nil && !strings.HasPrefix(err.Error(), "file: line ") {
			t.Errorf("%q gave %v", text, err)
		} else if _, bad := limits.Changed(c.Server.Limits); err == nil && bad != nil {
			t.Errorf("%q was taken, but %v", text, bad)
		}
	})
}
