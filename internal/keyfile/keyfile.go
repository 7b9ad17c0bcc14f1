// Package keyfile keeps a server's key in its data folder.
package keyfile

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/wholefile"
)

// The key file is text: a line with keyHeader and the format's version, and a
// line with the private key in unpadded base64url.
const (
	keyFile    = "server.key"
	keyHeader  = "tandem-server-key"
	keyVersion = "1"
)

// Load returns the key in the data folder, making both if need be. With no folder, it is new.
func Load(folder string) (udp.Key, error) {
	if folder == "" {
		return udp.NewKey(rand.Reader)
	}
	key, err := Read(folder)
	if errors.Is(err, fs.ErrNotExist) {
		if key, err = udp.NewKey(rand.Reader); err == nil {
			err = Write(folder, key)
		}
	}
	return key, err
}

// Read returns the key in the data folder, or an error that wraps fs.ErrNotExist.
func Read(folder string) (udp.Key, error) {
	path := filepath.Join(folder, keyFile)
	text, err := os.ReadFile(path)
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

// Write makes the data folder if need be, and writes the file whole or not at all.
func Write(folder string, key udp.Key) error {
	err := os.MkdirAll(folder, 0o700)
	if err == nil {
		err = wholefile.Write(filepath.Join(folder, keyFile), wholefile.Secret, func(file io.Writer) error {
			private := key.Private()
			_, err := fmt.Fprintf(file, "%s %s\n%s\n", keyHeader, keyVersion, base64.RawURLEncoding.EncodeToString(private[:]))
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("cannot use the data folder %s: %w", folder, err)
	}
	return nil
}
