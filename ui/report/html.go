package report

import (
	_ "embed" // the page
	"html/template"
	"io"

	"frametop/ui/plain"
)

//go:embed page.html
var page string

type htmlSection struct {
	Title, Class     string
	Tiles            []tile
	Sentences, Notes []string
	SVG              template.HTML
	Head             []htmlCell
	Rows             [][]htmlCell
}

type htmlCell struct {
	Text  string
	Right bool
}

func (d document) html(w io.Writer) error {
	t, err := template.New("page").Parse(page)
	if err != nil {
		return err
	}
	var sections []htmlSection
	for _, s := range d.sections {
		if s.emptyAsText() && s.chart.svg == nil && s.tiles == nil {
			continue
		}
		cells := func(row []string) (out []htmlCell) {
			for i, text := range row {
				out = append(out, htmlCell{plain.Safe(text), s.table.right(i)})
			}
			return out
		}
		h := htmlSection{
			Title: s.title, Class: s.class, Tiles: s.tiles, Sentences: each(s.sentences, plain.Safe), Notes: each(s.notes, plain.Safe),
			Head: cells(s.table.head), Rows: each(s.table.rows, cells),
		}
		if s.chart.svg != nil {
			h.SVG = template.HTML(s.chart.svg()) //nolint:gosec // svg.text escapes all that is not a number
		}
		sections = append(sections, h)
	}
	return t.Execute(w, struct {
		Title    string
		Sections []htmlSection
	}{plain.Safe(d.title), sections})
}
