//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tandem/tandem/internal/baseline"
	"github.com/tandem/tandem/internal/release"
)

// A keptFolder is a running server whose data folder also has a player's identity file.
type keptFolder struct {
	*process
	data, address string
}

func serveKept(t *testing.T, data string) keptFolder {
	serve := spawn(t, nil, "serve", "--listen", "127.0.0.1:0", "--data", data)
	return keptFolder{serve, data, serve.expect("#")}
}

func (k keptFolder) player() *process {
	return spawn(k.t, nil, "client", k.address, "--name", "Ada", "--identity", filepath.Join(k.data, "ada.identity"))
}

func (k keptFolder) admin(args ...string) *process {
	hostPort, _, _ := strings.Cut(k.address, "#")
	return spawn(k.t, nil, append([]string{"admin", "--server", hostPort, "--data", k.data, "--json"}, args...)...)
}

func (k keptFolder) key() string {
	_, key, _ := strings.Cut(k.address, "#")
	return key
}

// granted makes a request, whose answer must be ok and hold each of want.
func granted(p *process, request string, want ...string) {
	p.t.Helper()
	p.say(`{"id":1,` + request + `}`)
	answer := p.expect(`"id":1,"ok"`)
	for _, part := range append(want, `"ok":true`) {
		if !strings.Contains(answer, part) {
			p.t.Errorf("%s got %s, which lacks %s", request, answer, part)
		}
	}
}

// recordFolder writes a zip of a new data folder. Its comment is the server's public key.
func recordFolder(t *testing.T, path string) {
	k := serveKept(t, t.TempDir())
	ada := k.player()
	granted(ada, `"op":"join","room":"Dogs","create":true,"linger_ms":60000`)
	granted(ada, `"op":"set","key":"level","value":3`)
	granted(ada, `"op":"spawn","kind":"dog","keep":true,"props":{"hearts":5}`)
	granted(ada, `"op":"set","key":"map","value":"`+strings.Repeat("isle", 800)+`"`) // so that the save is stored in chunks
	granted(ada, `"op":"save","slot":"spring"`)
	granted(ada, `"op":"set","key":"level","value":4`)
	granted(ada, `"op":"score","board":"lap","value":41.25,"ghost":"cnVu"`)
	err := k.admin("ban", "--account", "user:42", "--reason", "cheating").cmd.Wait()
	err = errors.Join(err, k.cmd.Process.Signal(syscall.SIGTERM), k.cmd.Wait())

	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	if err = errors.Join(err, w.SetComment(k.key()), w.AddFS(os.DirFS(k.data)), w.Close()); err != nil || t.Failed() {
		t.Fatal(err)
	}
	if err := errors.Join(os.MkdirAll("testdata", 0o777), os.WriteFile(path, packed.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func TestEveryReleasesDataFolderOpensAsInTheBaseline(t *testing.T) {
	t.Parallel()
	newest := "testdata/format1-data-" + release.Version + ".zip"
	if _, err := os.Stat(newest); err != nil && baseline.Adding() {
		recordFolder(t, newest)
	} else if err != nil {
		t.Errorf("%v; run this test with TANDEM_BASELINE=add", err)
	}
	paths, _ := filepath.Glob("testdata/format*-data-*.zip")
	for _, path := range paths {
		packed, err := zip.OpenReader(path)
		if err != nil {
			t.Fatal(err)
		}
		data := t.TempDir()
		if err := errors.Join(os.CopyFS(data, packed), packed.Close()); err != nil {
			t.Fatal(err)
		}
		k := serveKept(t, data)
		if k.key() != packed.Comment {
			t.Errorf("%s: the key is %s, and was %s", path, k.key(), packed.Comment)
		}
		ada, bans := k.player(), k.admin("bans")
		granted(ada, `"op":"join","room":"Dogs"`)
		granted(ada, `"op":"state"`, `"level":4`, `"hearts":5`)
		granted(ada, `"op":"leave"`)
		granted(ada, `"op":"join","room":"Cats","load":"spring"`)
		granted(ada, `"op":"state"`, `"level":3`, `"hearts":5`, strings.Repeat("isle", 800))
		granted(ada, `"op":"top","board":"lap"`, `"name":"Ada"`, `"value":41.25`, `"mine":true`)
		granted(ada, `"op":"ghost","board":"lap"`, `"ghost":"cnVu"`)
		bans.expect("user:42")
	}
}
