package recording

import "strings"

// FileName joins a prefix of the caller's own to an app's and a room's name, in a
// form that is one short and harmless file name on every system.
func FileName(prefix, app, room string) string {
	name := prefix
	for _, text := range []string{app, room} {
		const longest = 32
		words := strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') })
		if part := strings.Join(words, "_"); part != "" {
			name += "-" + part[:min(len(part), longest)]
		}
	}
	return name + Extension
}
