// Package words writes counts and times the same way in every sentence.
package words

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"frametop/stats/units"
)

// Plural writes a count with its noun: "1 frame", "2 frames".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "ch") || strings.HasSuffix(noun, "sh") {
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Clock writes a time in the run: 02:14, or 1:02:14.
func Clock(d time.Duration) string {
	s := int(max(d, 0) / time.Second)
	if s >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
	}
	return fmt.Sprintf("%02d:%02d", s/60, s%60)
}

// Lasting writes a number of seconds roughly: 6 s, or 10 min.
func Lasting(seconds float64) string {
	if seconds >= 120 {
		return fmt.Sprintf("%.0f min", seconds/60)
	}
	return fmt.Sprintf("%.0f s", seconds)
}

// At is Clock for a time in seconds, as a summary gives it.
func At(seconds float64) string { return Clock(units.FromMillis(1000 * seconds)) }

// Sentence gives a clause a capital letter and a full stop. An empty clause stays empty.
func Sentence(clause string) string {
	if clause == "" {
		return ""
	}
	return Capital(strings.TrimSuffix(clause, ".")) + "."
}

// Capital makes the first letter of a text a capital.
func Capital(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
