package report

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"frametop/ui/plain"
)

// document holds raw text. Each rendering escapes all of it, so a builder need not know which is foreign.
type document struct {
	title, subtitle string
	sections        []section
}

type tile struct{ Name, Value, Detail, Class string }

// section is rendered in the order of its fields.
type section struct {
	title     string
	class     string // for HTML
	folded    bool   // a page shows it on demand, and text not at all
	checks    bool   // it repeats what a command prints on standard error
	tiles     []tile // HTML's headline figures
	tilesNote string
	lead      string // a first sentence that stands out
	sentences []string
	pointers  []pointer
	chart     chart
	table     table
	notes     []string
	// onPage is what a page shows in place of the section, since a page can fold the rows that text leaves out.
	onPage func() section
}

// pointer is a sentence that shows the reader where to go on: to the page of a run, or to a command.
type pointer struct{ Text, Link, Command string }

func (p pointer) safe() pointer {
	return pointer{Text: plain.Safe(p.Text), Link: p.Link, Command: plain.Safe(p.Command)}
}

// chart has a form for each kind of output. Either may be missing.
type chart struct {
	lines []string
	svg   func() string
	data  func() *timelineData // for the page's script, which draws in place of the SVG
	maps  func() *pageMaps
}

type table struct {
	head    []string // none for a list of names and values
	rows    [][]string
	wraps   bool        // the last column holds sentences
	times   []timeRange // for each row, if any: its place on the timeline
	links   []string    // for each row, if any: the page that its first cell leads to
	failed  []bool      // for each row, if any: a page shows it in red
	numeric int         // columns from this one on are aligned right; 0 for none
	// recurrences has for each row, if any, the other times that a reader can step through.
	recurrences [][]timeRange
	fold        fold
}

// fold hides some of a table's rows until the reader of a page asks for them.
type fold struct {
	rows  []bool // for each row, if any
	label string
}

// timeRange is in seconds since the run began.
type timeRange struct{ FromS, ToS float64 }

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

// addKnown adds a name and a value, unless the value is unknown.
func (t *table) addKnown(name, value string) {
	if value != "" && value != plain.Unknown {
		t.add(name, value)
	}
}

func (t *table) right(column int) bool {
	return t.numeric > 0 && column >= t.numeric && (!t.wraps || column < len(t.head)-1)
}

// isWide reports whether a table is too wide for a phone's screen.
func (t *table) isWide() bool {
	const fittingCharacters = 44
	return slices.ContainsFunc(t.lines(), func(line string) bool { return ansi.StringWidth(line) > fittingCharacters })
}

func (s *section) emptyAsText() bool {
	return len(s.lead)+len(s.sentences)+len(s.pointers)+len(s.chart.lines)+len(s.table.rows)+len(s.notes) == 0
}
