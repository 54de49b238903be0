// Package dumpsys parses what a phone's commands print. The parsers take UTF-8 and skip
// lines that they do not know, since vendors add their own and people add notes.
package dumpsys

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"math"
	"regexp"
	"time"
)

// maxLine is the length of the longest line that is read.
const maxLine = 1 << 20

func errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
}

// lines yields each line that is not blank, trimmed, with its number.
func lines(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		n := 0
		for line := range bytes.Lines(text) {
			n++
			line = bytes.TrimSpace(line)
			if len(line) > 0 && !yield(n, line) {
				return
			}
		}
	}
}

// clip quotes the start of a line for a message.
func clip(b []byte) string { return fmt.Sprintf("%.40q", b) }

func hasPrefix(b []byte, prefix string) bool {
	return len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// leadingCount reads the digits at the start of b. Android's counters are 32 bits wide, so a larger one is no count.
func leadingCount(b []byte) (n int, rest []byte, ok bool) {
	i := 0
	for ; i < len(b) && isDigit(b[i]); i++ {
		n = n*10 + int(b[i]-'0')
		if n > math.MaxInt32 {
			return 0, b, false
		}
	}
	return n, b[i:], i > 0
}

var (
	colourCode    = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)
	untouchedName = regexp.MustCompile(`^\s*layerName ?= `)
)

// Tidy undoes what copying a dump out of a terminal or a web page does to it: colour codes,
// no-break spaces and bare carriage returns. It spares layer names, which may hold anything.
func Tidy(text []byte) []byte {
	if !bytes.Contains(bytes.TrimSpace(text), []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	const noBreak = "\u00a0"
	out := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		if bytes.ContainsAny(line, "\x1b"+noBreak) && !untouchedName.Match(line) {
			line = bytes.ReplaceAll(colourCode.ReplaceAll(line, nil), []byte(noBreak), []byte(" "))
		}
		out = append(out, line...)
	}
	return out
}

// Kind is which command a text came from.
type Kind int

// The kinds of text.
const (
	Unknown Kind = iota
	TimestatsDump
	LatencyTable
	GfxinfoDump
)

// Identify tells the dumps apart by their content. It fails on a line longer than maxLine.
func Identify(text []byte) (Kind, error) {
	kind, hint := Unknown, Unknown
	for n, line := range lines(text) {
		switch {
		case len(line) > maxLine:
			return Unknown, errorAt(n, "longer than the limit of %d MiB", maxLine>>20)
		case kind != Unknown:
		case kindOf(line) != Unknown:
			kind = kindOf(line)
		case isBucketLine(line):
			hint = TimestatsDump
		case hint == Unknown && isLatencyLine(line):
			hint = LatencyTable
		}
	}
	return cmp.Or(kind, hint), nil
}

// kindOf knows the lines that only one kind of dump has.
func kindOf(line []byte) Kind {
	switch {
	case hasPrefix(line, timestatsTitle), hasPrefix(line, "layerName"), bytes.HasSuffix(line, []byte(histogramHeading)):
		return TimestatsDump
	case hasPrefix(line, profileFence), hasPrefix(line, processHeading), hasPrefix(line, renderedKey), hasPrefix(line, columnsStart),
		len(profileHeader(line)) > 1:
		return GfxinfoDump
	}
	return Unknown
}

func (k Kind) String() string {
	return [...]string{"text", "a timestats dump", "a --latency table", "a gfxinfo dump"}[k]
}

// Joined returns an error that names the first line of a dump of another kind than the one that is read.
func Joined(text []byte, read Kind) error {
	for n, line := range lines(text) {
		other := kindOf(line)
		if v, count := numbers(line); count == 3 && v[1] > time.Second {
			other = LatencyTable
		}
		if other != Unknown && other != read {
			return errorAt(n, "the file also holds %s; keep each in a file of its own", other)
		}
	}
	return nil
}

// Failure returns the complaint that dumpsys or the shell printed in place of a dump, or in the middle of one.
// dumpsys exits 0 all the same.
func Failure(text []byte) error {
	complaints := []string{
		"Can't find service", "Permission Denial", "*** SERVICE", "Error dumping service", "No process found for", "Failure while dumping",
	}
	for _, line := range lines(text) {
		for _, complaint := range complaints {
			if hasPrefix(line, complaint) {
				return fmt.Errorf("the phone answered %.200q", line)
			}
		}
	}
	return nil
}
