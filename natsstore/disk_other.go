//go:build !(linux || darwin || freebsd || windows)

package natsstore

import (
	"errors"
	"os"
)

func lock(*os.File) error {
	return errors.New("the embedded store does not run on this system; use an outside NATS")
}

func freeBytes(string) (uint64, error) { return 0, errors.ErrUnsupported }
