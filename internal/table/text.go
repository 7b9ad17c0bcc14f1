package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// MaxBytes is the largest file that is read: about four hours of poses at 60 Hz.
const MaxBytes = 64 << 20

// ReadText returns a text file as UTF-8, with no byte order mark and "\n" between lines.
func ReadText(path string) (string, error) {
	data, err := readBounded(path)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return "", fmt.Errorf("cannot read %s: %w", path, err)
	}
	text := decode(data)
	if strings.ContainsRune(text, 0) {
		return "", fmt.Errorf("%s is not a text file; unpack it, or export it as CSV", path)
	}
	return text, nil
}

func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("it is over the limit of %d MiB; cut it shorter", MaxBytes>>20)
	}
	return data, err
}

// decode leaves legacy code pages as they are, since they agree on digits.
func decode(data []byte) string {
	if order, ok := utf16Order(data); ok {
		// The decoder replaces what it cannot read, and never fails.
		data, _ = unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data)
	}
	text := strings.TrimLeft(string(data), "\ufeff")
	text = strings.TrimSuffix(text, "\x1a") // the end-of-file mark of Windows' copy command
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// utf16Order knows UTF-16 by its byte order mark, or by the zero in an ASCII first letter.
func utf16Order(data []byte) (order unicode.Endianness, ok bool) {
	switch {
	case len(data) < 2:
		return order, false
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), data[1] == 0:
		return unicode.LittleEndian, true
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), data[0] == 0:
		return unicode.BigEndian, true
	}
	return order, false
}

// Quote shows a piece of a file in an error: on one line, and cut short if it is long.
func Quote(text string) string {
	const longest = 60
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strconv.Quote(text)
}
