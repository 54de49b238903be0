// Package plain writes text and numbers the same way for the screen and the reports.
package plain

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"frametop/stats/frames"
	"frametop/stats/words"
)

// Unsafe is true for what a terminal would obey, and for what reorders or hides the text around it.
func Unsafe(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Safe makes one line of text that is only text: a control character becomes its escape, such as \x1b.
func Safe(s string) string {
	s = strings.ToValidUTF8(s, "\ufffd")
	if !strings.ContainsFunc(s, Unsafe) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if Unsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// SafeLines is Safe for a message of several lines.
func SafeLines(s string) string {
	lines := strings.Split(s, "\n")
	for i := range lines {
		lines[i] = Safe(lines[i])
	}
	return strings.Join(lines, "\n")
}

// Unknown stands for a figure that was not measured.
const Unknown = "–"

// Count groups thousands: 7,582.
func Count(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Frames is a Count with its noun.
func Frames(n int) string {
	if n == 1 {
		return "1 frame"
	}
	return Count(n) + " frames"
}

// Percent never rounds a few frames down to none.
func Percent(p float64) string {
	switch {
	case p > 0 && p < 0.05:
		return "<0.1%"
	case p >= 99.95:
		return "100%"
	}
	return fmt.Sprintf("%.1f%%", p)
}

// Or formats a figure, or returns Unknown for nil.
func Or[T int | float64 | string](format string, v *T) string {
	if v == nil {
		return Unknown
	}
	return fmt.Sprintf(format, *v)
}

// FrameTime writes a percentile, which may be unknown.
func FrameTime(ms *float64, basis frames.Basis, decimals int) string {
	if ms == nil {
		return Unknown
	}
	return basis.FrameTime(*ms, decimals)
}

// Instant is Clock to the millisecond.
func Instant(d time.Duration) string {
	return fmt.Sprintf("%s.%03d", words.Clock(d), max(d, 0).Milliseconds()%1000)
}

// Tenths is Clock to a tenth of a second, for a time in seconds.
func Tenths(seconds float64) string {
	instant := Instant(time.Duration(math.Round(10*seconds)) * time.Second / 10)
	return instant[:len(instant)-2]
}

// Span writes a length of time: 30 s, 5 min, 1.5 h.
func Span(d time.Duration) string {
	switch {
	case d >= time.Hour:
		return fmt.Sprintf("%.3g h", d.Hours())
	case d >= 2*time.Minute || d == time.Minute:
		return fmt.Sprintf("%.3g min", d.Minutes())
	}
	return fmt.Sprintf("%.3g s", d.Seconds())
}

// Join puts a dot between the parts that are known.
func Join(parts ...string) string {
	var known []string
	for _, p := range parts {
		if p != "" && p != Unknown {
			known = append(known, p)
		}
	}
	return strings.Join(known, " · ")
}

// Wrap breaks safe text into lines of at most width cells, at spaces where it can.
// It keeps a flag such as --keep-stats in one piece.
func Wrap(s string, width int) string {
	const hyphen, unbreakable = "-", "\u2011"
	return strings.ReplaceAll(ansi.Wrap(strings.ReplaceAll(s, hyphen, unbreakable), max(width, 1), ""), unbreakable, hyphen)
}

// Signed writes a change, with no sign if it rounds to nothing. unit follows the number.
func Signed(v *float64, decimals int, unit string) string {
	if v == nil {
		return Unknown
	}
	text := fmt.Sprintf("%+.*f", decimals, *v)
	if strings.Trim(text, "+-0.") == "" {
		text = text[1:]
	}
	return text + unit
}
