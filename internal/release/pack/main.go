// Command pack builds a release into dist. Run it at the root of a checkout:
//
//	go run ./internal/release/pack            everything
//	go run ./internal/release/pack linux npm  the files whose names have one of these words
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const dist = "dist"

func main() {
	if err := pack(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func pack(words []string) error {
	if _, err := os.Stat("cmd/tandem"); err != nil {
		return errors.New("run this at the root of a checkout")
	}
	committed, err := commitTime()
	if err != nil {
		return err
	}
	wanted := slices.DeleteFunc(products(), func(p product) bool {
		return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(p.kind+" "+p.file, word) })
	})
	if len(wanted) == 0 {
		return fmt.Errorf("no file of a release has any of %q in its name", words)
	}
	if err := errors.Join(os.RemoveAll(dist), os.Mkdir(dist, 0o777), os.Setenv("SOURCE_DATE_EPOCH", fmt.Sprint(committed.Unix()))); err != nil {
		return err
	}
	var sums []byte
	for _, p := range wanted {
		if p.obstacle != "" {
			fmt.Printf("skipped %s: %s\n", p.file, p.obstacle)
			continue
		}
		packed, err := p.pack(committed)
		if err == nil {
			err = os.WriteFile(filepath.Join(dist, p.file), packed, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.file, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(packed), p.file)
		fmt.Printf("built   %s, %d bytes\n", p.file, len(packed))
	}
	return os.WriteFile(filepath.Join(dist, "SHA256SUMS"), sums, 0o666)
}

// commitTime is the time that every packed file has, so that a commit always gives the same bytes.
func commitTime() (time.Time, error) {
	text, err := run(nil, "git", "log", "-1", "--format=%ct")
	if err != nil {
		return time.Time{}, err
	}
	seconds, err := strconv.ParseInt(text, 10, 64)
	return time.Unix(seconds, 0).UTC(), err
}

// run returns what a command prints, given more variables.
func run(env []string, words ...string) (string, error) {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", strings.Join(words, " "), err)
	}
	return strings.TrimSpace(string(out)), nil
}
