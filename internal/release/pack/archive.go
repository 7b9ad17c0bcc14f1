package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"
)

// contents are an archive's files by name.
type contents map[string][]byte

// add reads files, given as pairs of a name and a path.
func (c contents) add(pairs ...string) (err error) {
	for pair := range slices.Chunk(pairs, 2) {
		if c[pair[0]], err = os.ReadFile(pair[1]); err != nil {
			return err
		}
	}
	return nil
}

func mode(name string) fs.FileMode {
	if name == "tandem" || name == "tandem.exe" {
		return 0o755
	}
	return 0o644
}

func (c contents) tar(folder string, when time.Time) ([]byte, error) {
	var out bytes.Buffer
	squeezed := gzip.NewWriter(&out)
	w := tar.NewWriter(squeezed)
	for _, name := range slices.Sorted(maps.Keys(c)) {
		if err := w.WriteHeader(&tar.Header{Name: folder + "/" + name, Size: int64(len(c[name])), Mode: int64(mode(name)), ModTime: when}); err != nil {
			return nil, err
		}
		if _, err := w.Write(c[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), squeezed.Close())
	return out.Bytes(), err
}

func (c contents) zip(folder string, when time.Time) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(c)) {
		header := &zip.FileHeader{Name: folder + "/" + name, Method: zip.Deflate, Modified: when}
		header.SetMode(mode(name))
		file, err := w.CreateHeader(header)
		if err == nil {
			_, err = file.Write(c[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}
