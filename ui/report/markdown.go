package report

import (
	"regexp"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/ui/plain"
)

// This file writes a document as Markdown.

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
