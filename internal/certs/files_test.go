package certs

import (
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/testca"
)

func TestARenewalIsTakenUpAndAHalfWrittenOneIsNot(t *testing.T) {
	folder := t.TempDir()
	var logged strings.Builder
	f := &files{log: slog.New(slog.NewTextHandler(&logged, nil))}
	f.certFile, f.keyFile = testca.Write(t, folder, testca.Issue("old.example", time.Hour))
	if err := f.load(); err != nil {
		t.Fatal(err)
	}
	now := time.Now()
	later := func() string {
		now = now.Add(checkEvery)
		return f.at(now).Leaf.DNSNames[0]
	}

	renewed := testca.Issue("new.example", time.Hour)
	certOnly, _ := testca.Write(t, t.TempDir(), renewed)
	if err := os.Rename(certOnly, f.certFile); err != nil {
		t.Fatal(err)
	}
	if first, second := later(), later(); first != "old.example" || second != first || strings.Count(logged.String(), "keeping the old") != 1 {
		t.Errorf("with the key still to come it serves %s, and logged:\n%s", later(), &logged)
	}
	if testca.Write(t, folder, renewed); later() != "new.example" {
		t.Error("it still serves the old one")
	}
}

func TestBadFilesAreNamedAtTheStart(t *testing.T) {
	cert, key := testca.Write(t, t.TempDir(), testca.Issue("a.example", time.Hour))
	for want, paths := range map[string][2]string{"missing.pem": {cert, "missing.pem"}, "are not a certificate and its private key": {key, cert}} {
		if _, err := FromFiles(paths[0], paths[1], slog.New(slog.DiscardHandler)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v", paths, err)
		}
	}
}
