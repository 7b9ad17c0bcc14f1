package tandem

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestProgramsThatRaceForAnIdentityGetTheSameOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "identity")
	var got [8]string
	var racers sync.WaitGroup
	for i := range got {
		racers.Go(func() { got[i], _ = LoadIdentity(path) })
	}
	racers.Wait()
	later, err := LoadIdentity(path)
	for _, identity := range got {
		if err != nil || identity != later {
			t.Fatalf("they got %q, and then %q, %v", got, later, err)
		}
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file's mode is %v", info.Mode())
	}
}

func TestAnIdentityFileIsReadHoweverItWasSaved(t *testing.T) {
	const secret = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	const windows = "tandem-identity 1\r\n" + secret + "\r\n"
	wide := strings.Join(strings.Split(windows, ""), "\x00")
	for text, want := range map[string]string{
		"\ufeff" + windows:             secret,
		"\xff\xfe" + wide + "\x00":     secret,
		"\xfe\xff\x00" + wide:          secret,
		"tandem-identity 2\n" + secret: "upgrade",
		"tandem-identity 1\nshort":     "has 5 bytes",
		"my shopping list":             "not an identity file",
	} {
		path := filepath.Join(t.TempDir(), "identity")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := LoadIdentity(path)
		if err != nil {
			got = err.Error()
		}
		if after, _ := os.ReadFile(path); !strings.Contains(got, want) || string(after) != text {
			t.Errorf("%q gives %q, and is then %q", text, got, after)
		}
	}
}

func FuzzIdentityFile(f *testing.F) {
	f.Add("tandem-identity 1\nABCDEFGHIJKLMNOPQRSTUVWXYZ\n")
	f.Fuzz(func(t *testing.T, text string) {
		if identity, err := parseIdentity(text); err == nil && len(identity) < 16 {
			t.Errorf("%q is taken for a secret", identity)
		}
	})
}
