// Command glue reads tandem.h and writes all that follows from it mechanically: the
// structs and constants of package api, and the cgo functions that check and convert
// arguments. Run it in sdk/c, or with go generate, after changing the header.
//
// A function tandem_link_write is api.LinkWrite. Its arguments map as follows, and its
// results are the pointers that are not const, and an error.
//
//	a handle                                  the thing, such as *api.Link
//	const char *                              string
//	[const] void *, size_t                    []byte
//	const T *x, size_t x_count                []T
//	const S *                                 S
//	char *, size_t, size_t *                  a string result
//	tandem_seconds                            time.Duration
package main

import (
	"fmt"
	"go/format"
	"log"
	"os"
	"strings"
)

const generated = "// Code generated from tandem.h by internal/glue. DO NOT EDIT.\n\n"

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	source, err := os.ReadFile("include/tandem.h")
	if err != nil {
		return err
	}
	files, err := generate(string(source))
	for name, content := range files {
		if err == nil {
			err = os.WriteFile(name, content, 0o644)
		}
	}
	return err
}

func generate(source string) (map[string][]byte, error) {
	h, err := parse(source)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{
		"internal/api/header.go": []byte(h.declarations()),
		"library/exports.go":     []byte(h.exports()),
		"library/names.c":        []byte(h.statusNames()),
	}
	for name, content := range files {
		if strings.HasSuffix(name, ".go") {
			if files[name], err = format.Source(content); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return files, nil
}

// A text is a file being written.
type text struct{ strings.Builder }

func (t *text) line(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

// goName turns tandem_link_stats into LinkStats.
func goName(name string) string {
	words := strings.Split(strings.TrimPrefix(strings.ToLower(name), "tandem_"), "_")
	for i, word := range words {
		switch word {
		case "id", "ok", "json", "cbor", "udp", "lan", "rpc":
			words[i] = strings.ToUpper(word)
		default:
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
