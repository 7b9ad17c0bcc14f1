package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPlayerLogsInAndAnOperatorBansThem(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	settings := filepath.Join(folder, "tandem.toml")
	if err := os.WriteFile(settings, []byte("data = 'data'\n[apps.demo]\nlogin_secrets = ['"+strings.Repeat("s", 32)+"']\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	address := spawn(t, nil, "serve", "--listen", "127.0.0.1:0", "--config", settings).expect("#")
	admin := func(args ...string) *process {
		return spawn(t, nil, append([]string{"admin", "--server", address, "--data", filepath.Join(folder, "data")}, args...)...)
	}
	token := spawn(t, nil, "token", "--config", settings, "--user", "42", "--name", "Eve\u202e").expect(".")
	eve := spawn(t, nil, "client", address, "--token", token, "--identity", filepath.Join(folder, "eve"))
	eve.say(`{"id":1,"op":"join","room":"Dogs","create":true}`)
	eve.expect(`"ok":true`)

	if row := admin("players").expect("user:42"); !strings.Contains(row, `Eve\u202e`) {
		t.Errorf("her row is %q", row)
	}
	admin("room", "demo", "dogs", "--json").expect(`"name":"Eve\u202e"`)
	file := filepath.Join(folder, "backup")
	if err := admin("backup", file).cmd.Wait(); err != nil {
		t.Error(err)
	} else if info, err := os.Stat(file); err != nil || info.Size() == 0 {
		t.Errorf("the backup: %v", err)
	}
	admin("ban", "--account", "user:42", "--for", "1h", "--reason", "cheating").expect("banned")
	eve.expect(`"error":"banned"`)
}

func TestHostileTextIsHarmlessAndStaysJSON(t *testing.T) {
	const hostile = "Zoë\x1b[2J\u009b\x7f\u202e\U000e0041"
	quoted, _ := json.Marshal(hostile)
	safe, back := harmless(string(quoted)), ""
	if err := json.Unmarshal([]byte(safe), &back); err != nil || back != hostile || safe != `"Zoë\u001b[2J\u009b\u007f\u202e\udb40\udc41"` {
		t.Errorf("%s: %v", safe, err)
	}
}

func TestTheAdminTokenIsNotSentUnencryptedToAnotherMachine(t *testing.T) {
	for address, want := range map[string]string{
		"0.0.0.0:7777": "http://localhost:7777/admin", "https://game.test/rt/admin/": "https://game.test/rt/admin", "game.test": "", "http://game.test": "",
	} {
		if u, err := adminURL(address, false); (err != nil) != (want == "") || err == nil && u.String() != want {
			t.Errorf("%s: %v, %v", address, u, err)
		}
	}
}
