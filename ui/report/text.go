package report

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"frametop/ui/plain"
)

// This file writes a document as plain text.

const textWidth = 80

func (d document) text() string {
	head := strings.TrimSuffix(plain.Safe(d.title)+"\n"+plain.Safe(d.subtitle), "\n")
	return strings.Join(append([]string{head}, textLines(d.sections, textWidth)...), "\n") + "\n"
}

func textLines(sections []section, width int) (out []string) {
	indent := func(lines ...string) {
		for _, l := range lines {
			out = append(out, strings.TrimRight("  "+l, " "))
		}
	}
	prose := func(sentences []string) {
		for _, s := range sentences {
			indent(strings.Split(strings.ReplaceAll(plain.Wrap(plain.Safe(s), width-4), "\n", "\n  "), "\n")...)
		}
	}
	for _, s := range sections {
		if s.emptyAsText() || s.folded {
			continue
		}
		if s.title != "" {
			out = append(out, "", plain.Safe(s.title))
		} else if len(out) > 0 {
			out = append(out, "")
		}
		if s.lead != "" {
			prose([]string{s.lead})
		}
		prose(s.sentences)
		for _, p := range s.pointers {
			prose([]string{p.Text})
			if p.Command != "" { // never wrapped, so that it can be copied
				indent("  " + plain.Safe(p.Command))
			}
		}
		for _, l := range s.chart.lines {
			indent(plain.Safe(l))
		}
		indent(s.table.linesWithin(width - 2)...)
		prose(s.notes)
	}
	return out
}

func (t *table) lines() []string { return t.linesWithin(0) }

// linesWithin wraps a last column of sentences, where there is room for that.
func (t *table) linesWithin(width int) (out []string) {
	rows := t.rows
	if len(rows) > 0 && t.head != nil {
		rows = append([][]string{t.head}, rows...)
	}
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(plain.Safe(cell)))
		}
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cell = plain.Safe(cell)
			pad := strings.Repeat(" ", widths[i]-ansi.StringWidth(cell))
			cells[i] = cell + pad
			if t.right(i) {
				cells[i] = pad + cell
			}
		}
		last := len(cells) - 1
		lead := ansi.StringWidth(strings.Join(cells[:last], "  ")) + 2
		if t.wraps && width-lead >= 24 {
			wrapped := plain.Wrap(strings.TrimRight(cells[last], " "), width-lead)
			cells[last] = strings.ReplaceAll(wrapped, "\n", "\n"+strings.Repeat(" ", lead))
		}
		out = append(out, strings.Split(strings.TrimRight(strings.Join(cells, "  "), " "), "\n")...)
	}
	return out
}

// Table aligns rows in columns for a terminal. The first row is the head.
func Table(rows [][]string) string {
	return strings.Join((&table{rows: rows}).lines(), "\n") + "\n"
}
