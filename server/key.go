package server

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/udp"
)

// The key file is text: a line with keyHeader and the format's version, and a
// line with the private key in unpadded base64url.
const (
	keyFile    = "server.key"
	keyHeader  = "tandem-server-key"
	keyVersion = "1"
)

// loadKey returns the key in the data folder, making both if need be.
func loadKey(folder string) (udp.Key, error) {
	if folder == "" {
		return udp.NewKey(rand.Reader)
	}
	path := filepath.Join(folder, keyFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = createKey(path)
	}
	if err != nil {
		return udp.Key{}, fmt.Errorf("cannot use the data folder %s: %w", folder, err)
	}
	key, err := parseKey(text)
	if err != nil {
		return udp.Key{}, fmt.Errorf("%s: %w", path, err)
	}
	return key, nil
}

func parseKey(text []byte) (udp.Key, error) {
	words := strings.Fields(strings.TrimPrefix(string(text), "\ufeff"))
	if len(words) >= 2 && words[0] == keyHeader && words[1] != keyVersion {
		return udp.Key{}, fmt.Errorf("it is in format %q, and this server reads format %s; upgrade the server", words[1], keyVersion)
	}
	if len(words) == 3 && words[0] == keyHeader {
		if private, err := base64.RawURLEncoding.DecodeString(words[2]); err == nil && len(private) == len(udp.PublicKey{}) {
			return udp.NewKey(bytes.NewReader(private))
		}
	}
	return udp.Key{}, errors.New("it is not a server key; restore it, or delete it to get a new key, which clients must then pin")
}

// createKey writes the file whole or not at all.
func createKey(path string) ([]byte, error) {
	key, err := udp.NewKey(rand.Reader)
	if err != nil {
		return nil, err
	}
	private := key.Private()
	text := fmt.Appendf(nil, "%s %s\n%s\n", keyHeader, keyVersion, base64.RawURLEncoding.EncodeToString(private[:]))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(filepath.Dir(path), keyFile+".*")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return nil, err
	}
	return text, os.Rename(file.Name(), path)
}
