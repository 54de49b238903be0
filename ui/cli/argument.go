package cli

import (
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

var needsNoQuotes = regexp.MustCompile(`^[\pL\pN_./:+-]+$`)

// asArgument writes a path for a hint, so that it can be pasted into cmd or sh. Both know double quotes and forward slashes.
func asArgument(path string) string {
	path = filepath.ToSlash(path)
	if looksLikeFlag := strings.HasPrefix(path, "-"); looksLikeFlag {
		path = "./" + path
	}
	// No quotes keep these as text in both shells, so the computer's own shell decides.
	actsWithinQuotes := runtime.GOOS != "windows" && strings.ContainsAny(path, "$`\\\"!")
	switch {
	case needsNoQuotes.MatchString(path):
		return path
	case actsWithinQuotes:
		return shellescape.Quote(path)
	}
	return `"` + path + `"`
}
