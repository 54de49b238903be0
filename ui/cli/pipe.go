package cli

import (
	"errors"
	"slices"
)

// unlessReaderLeft drops the error of printing into a pipe whose reader, such as head, has read all that it wants.
func unlessReaderLeft(err error) error {
	if slices.ContainsFunc(closedPipeErrors, func(closed error) bool { return errors.Is(err, closed) }) {
		return nil
	}
	return err
}
