package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// expandPatterns does for paths such as nights/* what sh does, and cmd and PowerShell do not.
// A pattern that matches nothing stays as it is, and fails when it is read.
func expandPatterns(paths []string) (out []string) {
	for _, path := range paths {
		if matches := matchesOf(path); len(matches) > 0 {
			out = append(out, matches...)
		} else {
			out = append(out, path)
		}
	}
	return out
}

// isPattern is false for the name of a file, whatever characters it has.
func isPattern(path string) bool {
	if !strings.ContainsAny(path, "*?[") {
		return false
	}
	_, err := os.Lstat(path)
	return err != nil
}

func matchesOf(pattern string) []string {
	if !isPattern(pattern) {
		return nil
	}
	onlyFolders := os.IsPathSeparator(pattern[len(pattern)-1])
	matches, _ := filepath.Glob(filepath.Clean(pattern)) // a malformed pattern matches nothing
	return slices.DeleteFunc(matches, func(match string) bool {
		wildcardMatchedHidden := hiddenParts(match) > hiddenParts(filepath.Clean(pattern))
		return wildcardMatchedHidden || onlyFolders && !isFolder(match)
	})
}

// hiddenParts counts the names in a path that begin with a dot. In sh, a wildcard matches no such name.
func hiddenParts(path string) int { return strings.Count("/"+filepath.ToSlash(path), "/.") }
