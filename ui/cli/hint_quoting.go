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
	if needsNoQuotes.MatchString(path) {
		return path
	}
	return inQuotes(path)
}

// inQuotes writes a text as one argument of a hint. It prefers double quotes, since cmd knows no others.
func inQuotes(text string) string {
	// sh acts on these characters even within double quotes.
	needsSingleQuotes := runtime.GOOS != "windows" && strings.ContainsAny(text, "$`\\\"!")
	if needsSingleQuotes {
		return shellescape.Quote(text)
	}
	return `"` + text + `"`
}

// cannotBeQuoted holds for a text that cmd or PowerShell would act on even within quotes. No hint may offer that for pasting.
func cannotBeQuoted(text string) bool {
	return runtime.GOOS == "windows" && strings.ContainsAny(text, "\"%$`!")
}
