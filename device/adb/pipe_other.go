//go:build !linux

package adb

import "io"

func quiet[P io.Closer](pipe P) P { return pipe }
