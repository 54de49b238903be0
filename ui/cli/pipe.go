package cli

import (
	"errors"
	"syscall"
)

// unlessReaderLeft drops the error of printing into a pipe whose reader, such as head, has read all that it wants.
func unlessReaderLeft(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}
