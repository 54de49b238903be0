package grid

import (
	"strings"

	"github.com/charmbracelet/lipgloss"

	"frametop/stats/frames"
)

// Style is a look that a cell can have.
type Style uint8

// The styles. Those of the bands come last, in the order of frames.Band.
const (
	Normal Style = iota
	Bold
	Dim
	Border
	Accent
	Title
	Selected
	Teal
	Violet
	Good
	Yellow
	Orange
	Red
	Magenta
	numStyles
)

// Band is the colour of a band, the same in every chart.
func Band(b frames.Band) Style { return Good + Style(b) } //nolint:gosec // there are five bands

// Palette holds the escape sequences that start and end each style.
type Palette [numStyles]struct{ on, off string }

// NewPalette has mid-tones that can be read on black and on white, so the background need not be known.
func NewPalette(r *lipgloss.Renderer) *Palette {
	colour := func(trueColor, ansi256, ansi string) lipgloss.Style {
		return r.NewStyle().Foreground(lipgloss.CompleteColor{TrueColor: trueColor, ANSI256: ansi256, ANSI: ansi})
	}
	accent := colour("#2f86e0", "32", "4")
	var p Palette
	for style, look := range map[Style]lipgloss.Style{
		Bold:     r.NewStyle().Bold(true),
		Dim:      colour("#7d8590", "244", "8"),
		Border:   colour("#6e7681", "243", "8"),
		Accent:   accent,
		Title:    accent.Bold(true),
		Selected: accent.Bold(true).Reverse(true),
		Teal:     colour("#1b9aaa", "37", "6"),
		Violet:   colour("#8b6ee0", "98", "12"),
		Good:     colour("#2da44e", "35", "2"),
		Yellow:   colour("#b08c00", "136", "3"),
		Orange:   colour("#e8710a", "202", "9"),
		Red:      colour("#e5383b", "160", "1"),
		Magenta:  colour("#c93fd0", "164", "5"),
	} {
		p[style].on, p[style].off, _ = strings.Cut(look.Render("x"), "x")
	}
	return &p
}
