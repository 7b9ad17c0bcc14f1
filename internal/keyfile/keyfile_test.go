package keyfile

import (
	"encoding/base64"
	"strings"
	"testing"
)

func FuzzKeyFile(f *testing.F) {
	f.Add("tandem-server-key 1\n" + strings.Repeat("A", 43) + "\n")
	f.Fuzz(func(t *testing.T, text string) {
		key, err := parseKey([]byte(text))
		if private := key.Private(); err == nil && !strings.Contains(text, base64.RawURLEncoding.EncodeToString(private[:])[:42]) {
			t.Errorf("%q gave a key that is not in it", text)
		}
	})
}
