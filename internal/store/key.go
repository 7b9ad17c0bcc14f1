package store

import (
	"encoding/base64"
	"strings"
)

// Key joins any texts into a key, which has only letters, digits, '-', '_' and dots. Each
// part is "_" and its unpadded base64url, so that no text can reach into another part.
func Key(parts ...string) string {
	var key []byte
	for i, part := range parts {
		if i > 0 {
			key = append(key, '.')
		}
		key = base64.RawURLEncoding.AppendEncode(append(key, '_'), []byte(part))
	}
	return string(key)
}

// Parts undoes Key. It returns nil for what Key did not make.
func Parts(key string) []string {
	parts := strings.Split(key, ".")
	for i, part := range parts {
		encoded, marked := strings.CutPrefix(part, "_")
		text, err := base64.RawURLEncoding.DecodeString(encoded)
		if !marked || err != nil {
			return nil
		}
		parts[i] = string(text)
	}
	if Key(parts...) != key {
		return nil
	}
	return parts
}

// HasPrefix reports whether key starts with the whole parts of prefix.
func HasPrefix(key, prefix string) bool {
	rest, ok := strings.CutPrefix(key, prefix)
	return ok && (prefix == "" || rest == "" || rest[0] == '.')
}
