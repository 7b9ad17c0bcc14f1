package natsstore

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

// The file formatFile has one line, formatHeader and the format's version. Whoever has
// the store open holds a lock on it, which ends with the process.
const (
	formatFile   = "format"
	formatHeader = "tandem-store "
)

// claimFolder makes the folder if need be. It is this process's until the file is closed.
func claimFolder(folder string) (*os.File, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(folder, formatFile), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err = lock(file); err == nil {
		err = checkFormat(file)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

func checkFormat(file *os.File) error {
	text, err := io.ReadAll(io.LimitReader(file, 64))
	if err != nil {
		return err
	}
	if len(text) == 0 {
		if _, err := file.WriteString(formatHeader + format + "\n"); err != nil {
			return err
		}
		return file.Sync()
	}
	if found := strings.TrimSpace(strings.TrimPrefix(string(text), formatHeader)); found != format {
		return newerFormat(found)
	}
	return nil
}
