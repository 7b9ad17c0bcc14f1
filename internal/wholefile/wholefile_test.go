//go:build unix

package wholefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func writing(text string, then error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, then)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFailedWriteLeavesTheOldFileAndNoDraft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "backup")
	must(t, Write(path, Secret, writing("old", nil)))
	if err := Write(path, Secret, writing("ne", io.ErrUnexpectedEOF)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
	content, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	info, err := os.Stat(path)
	must(t, err)
	if string(content) != "old" || len(files) != 1 || info.Mode() != Secret {
		t.Errorf("it holds %q with mode %v, among %v", content, info.Mode(), files)
	}
}

func TestALinkAndAPipeStayWhatTheyAre(t *testing.T) {
	folder := t.TempDir()
	file, link, pipe := filepath.Join(folder, "file"), filepath.Join(folder, "link"), filepath.Join(folder, "pipe")
	must(t, errors.Join(os.WriteFile(file, nil, Plain), os.Symlink(file, link), syscall.Mkfifo(pipe, 0o600)))
	reader, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer reader.Close()

	must(t, errors.Join(Write(link, Plain, writing("linked", nil)), Write(pipe, Plain, writing("piped", nil))))
	linked, _ := os.ReadFile(file)
	piped, _ := io.ReadAll(reader)
	if string(linked) != "linked" || string(piped) != "piped" {
		t.Errorf("the link's file got %q, and the pipe %q", linked, piped)
	}
}

func TestAMissingFolderIsReportedByTheFilesOwnName(t *testing.T) {
	path := filepath.Join(t.TempDir(), "nowhere", "lap.ghost")
	if err := Write(path, Plain, writing("", nil)); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
}
