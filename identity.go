package tandem

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/login"
)

// An identity file is text: identityHeader, the format's version and the secret. What
// follows is ignored.
const (
	identityHeader    = "tandem-identity"
	identityVersion   = "1"
	identityFileBytes = 4 << 10
)

// NewIdentity makes a secret for [Options.Identity]. Whoever has it is that player.
func NewIdentity() string { return rand.Text() }

// LoadIdentity returns the identity in a file. If the file is absent or empty, it first
// puts a new one there, which only this user may read.
func LoadIdentity(path string) (string, error) {
	text, err := readIdentityFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && text == "" {
		if err = appendIdentity(path); err == nil {
			text, err = readIdentityFile(path)
		}
	}
	if err != nil {
		return "", fault.New(fault.BadRequest, "cannot use the identity file: %v", err)
	}
	identity, err := parseIdentity(text)
	if err != nil {
		return "", fault.New(fault.BadRequest, "%s: %v", path, err)
	}
	return identity, nil
}

func readIdentityFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, identityFileBytes))
	return string(text), err
}

// appendIdentity needs no lock: processes that race each append one, and all read the first.
func appendIdentity(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		_ = file.Chmod(0o600) // it may have been there, empty; some file systems have no modes
	}
	_, err = fmt.Fprintf(file, "%s %s\n%s\n", identityHeader, identityVersion, NewIdentity())
	return errors.Join(err, file.Sync(), file.Close())
}

func parseIdentity(text string) (string, error) {
	// The file is ASCII, so this undoes a byte order mark and UTF-16.
	text = strings.TrimLeft(strings.ReplaceAll(text, "\x00", ""), "\ufeff\ufffd")
	words := strings.Fields(text)
	switch {
	case len(words) >= 2 && words[0] == identityHeader && words[1] != identityVersion:
		return "", fmt.Errorf("it is in format %.20q, and this program reads format %s; upgrade it", words[1], identityVersion)
	case len(words) < 3 || words[0] != identityHeader:
		return "", errors.New("it is not an identity file; restore it, or delete it to become a new player")
	}
	return words[2], plain(login.CheckIdentity(words[2]))
}

// Account is this player's id in saves, scores and bans. It is no secret. It is empty until
// the server has accepted the client.
func (c *Client) Account() string {
	core, _ := c.pump.Lock()
	defer c.pump.Unlock()
	return core.Greeting().Account
}

// SetToken replaces [Options.Token]. A client logs in again when it is sent to another node,
// so renew the token before it expires.
func (c *Client) SetToken(token string) error {
	core, _ := c.pump.Lock()
	defer c.pump.Unlock()
	err := c.pump.CheckToken(token)
	if err == nil {
		core.SetToken(token)
	}
	return plain(err)
}
