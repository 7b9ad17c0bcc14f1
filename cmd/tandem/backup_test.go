package main

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/keyfile"
	"github.com/tandem/tandem/internal/natstest"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
	"github.com/tandem/tandem/natsstore"
)

func TestABackupGoesFromAnEmbeddedStoreToAnOutsideOneAndBack(t *testing.T) {
	t.Chdir(t.TempDir())
	says := func(want string, args ...string) {
		t.Helper()
		var out strings.Builder
		cmd := rootCommand()
		cmd.SetArgs(args)
		cmd.SetOut(&out)
		if err := cmd.ExecuteContext(t.Context()); err != nil {
			out.WriteString(err.Error())
		}
		if !strings.Contains(out.String(), want) {
			t.Fatalf("%q said %q, and not %q", args, &out, want)
		}
	}
	says("there is no store in mistyped", "backup", "--data", "mistyped", "first")
	says("is not a plain file", "backup", "--data", "old", ".")

	key, err := keyfile.Load("old")
	storetest.Want(t, err, nil)
	running, err := natsstore.Open(t.Context(), natsstore.Options{Data: "old"})
	storetest.Want(t, err, nil)
	storetest.Put(t, running.(store.Store), store.Saves, store.Key("isles", "ada"), storetest.Noise(1, 2<<20), store.Any)
	storetest.Put(t, running.(store.Store), store.Scores, store.Key("race", "ada"), []byte("59.9"), store.Any)
	says("use tandem admin backup", "backup", "--data", "old", "first")
	running.Close()

	says("is no backup", "backup", "--data", "old", filepath.Join("old", "server.key"))
	contents := "saves 1, scores 1, ghosts 0, bans 0, server key " + key.String()
	says("wrote first: "+contents, "backup", "--data", "old", "first")
	if info, err := os.Stat("first"); err != nil || info.Mode() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the file is %v, error %v", info, err)
	}
	url := natstest.Start(t, natstest.Options{Servers: 1}).URL()
	says("restored "+contents, "restore", "--nats", url, "--data", "node", "first")
	says("--force", "restore", "--nats", url, "--data", "node", "first")
	says("wrote second: "+contents, "backup", "--nats", url, "--data", "node", "second")
	first, _ := os.ReadFile("first")
	if second, _ := os.ReadFile("second"); !bytes.Equal(first, second) {
		t.Error("the backups differ")
	}

	_, err = keyfile.Load("new")
	storetest.Want(t, err, nil)
	storetest.Want(t, os.WriteFile("cut", first[:len(first)-1], 0o600), nil)
	says("cut short", "restore", "--data", "new", "--force", "cut")
	says("another server key", "restore", "--data", "new", "second")
	if _, err := os.Stat(filepath.Join("new", "store")); err == nil {
		t.Error("a refused restore made a store")
	}
	t.Setenv("TANDEM_STORE_BYTES", "1000000") // less than the backup holds
	says("restored "+contents, "restore", "--data", "new", "--force", "second")
	says("wrote third: "+contents, "backup", "--data", "new", "third")
	says("wrote third: "+contents, "backup", "--data", "new", "third")
}
