package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"frametop/stats/coll"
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

var (
	markdownEscapes = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`, "!", `\!`,
		"&", "&amp;", "<", "&lt;", ">", "&gt;", "://", `\://`, "www.", `www\.`,
		// A backslash does not stop a code host from linking #412 or notifying @name.
		"#", "&#35;&#8203;", "@", "&#64;&#8203;",
	)
	linkable = regexp.MustCompile(`#\d|@\w`)
)

func escapeMarkdown(s string) string {
	s = plain.Safe(s)
	if linkable.MatchString(s) && !strings.ContainsAny(s, "`|\\<>&") {
		return "`" + s + "`" // a layer's name reads better as code
	}
	return markdownEscapes.Replace(s)
}

func (d document) markdown() string {
	blocks := []string{"## " + escapeMarkdown(d.title)}
	if d.subtitle != "" {
		blocks = append(blocks, escapeMarkdown(d.subtitle))
	}
	for _, s := range d.sections {
		if !s.emptyAsText() && !s.folded {
			blocks = append(blocks, s.markdown()...)
		}
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

// markdown returns blocks, which blank lines must separate.
func (s *section) markdown() (blocks []string) {
	list := func(sentences []string, pointers ...pointer) {
		items := slices.Concat(coll.Map(sentences, escapeMarkdown), coll.Map(pointers, pointer.markdown))
		if len(items) > 0 {
			blocks = append(blocks, "- "+strings.Join(items, "\n- "))
		}
	}
	if s.title != "" {
		blocks = append(blocks, "### "+escapeMarkdown(s.title))
	}
	if s.lead != "" {
		blocks = append(blocks, "**"+escapeMarkdown(s.lead)+"**")
	}
	list(s.sentences, s.pointers...)
	if len(s.chart.lines) > 0 {
		// The indent keeps any line from closing the fence.
		blocks = append(blocks, "```text\n    "+strings.Join(coll.Map(s.chart.lines, plain.Safe), "\n    ")+"\n```")
	}
	if len(s.table.rows) > 0 {
		blocks = append(blocks, s.table.markdown())
	}
	list(s.notes)
	return blocks
}

func (p pointer) markdown() string {
	if p.Command == "" {
		return escapeMarkdown(p.Text)
	}
	// The indent keeps the block inside its item of the list.
	return escapeMarkdown(p.Text) + "\n\n      " + plain.Safe(p.Command)
}

func (t *table) markdown() string {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	head := make([]string, len(t.rows[0]))
	copy(head, t.head)
	rule := make([]string, len(head))
	for i := range rule {
		rule[i] = "---"
		if t.right(i) {
			rule[i] = "--:"
		}
	}
	lines := []string{line(coll.Map(head, escapeMarkdown)), line(rule)}
	for _, row := range t.rows {
		lines = append(lines, line(coll.Map(row, escapeMarkdown)))
	}
	return strings.Join(lines, "\n")
}
