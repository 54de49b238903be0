package report

import (
	"crypto/sha256"
	_ "embed" // the page and its parts
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/ui/plain"
)

var (
	//go:embed page.html
	page string
	//go:embed page.css
	style string
	//go:embed timeline.js
	script string
	//go:embed controls.js
	controls string
)

type htmlPage struct {
	Title, Subtitle string
	Sections        []htmlSection
	Terms           []string
	Style           template.CSS
	// The page's policy lets it run this one script, and load nothing.
	Script     template.JS
	ScriptHash string
	Data       *timelineData
}

type htmlSection struct {
	Title, Class, Lead string
	Tiles              []tile
	Sentences, Notes   []string
	Pointers           []pointer
	Wide               bool // its table is
	SVG                template.HTML
	Maps               *pageMaps
	Lines              []string // in place of a chart
	Zooms, Folded      bool
	Head               []htmlCell
	Rows               []htmlRow
}

type htmlRow struct {
	Cells  []htmlCell
	Failed bool
	Times  *timeRange // its place on the timeline
}

type htmlCell struct{ Text, Head, Class, Link string }

func (t *table) htmlCells(row []string) (out []htmlCell) {
	for i, text := range row {
		class := ""
		if t.right(i) {
			class = "right"
		} else if i == len(row)-1 && (t.wraps || len(text) > 30) {
			class = "prose"
		}
		out = append(out, htmlCell{Text: plain.Safe(text), Class: class})
		if i < len(t.head) {
			out[i].Head = plain.Safe(t.head[i])
		}
	}
	return out
}

//nolint:gosec // the style and the script are our own, and svg.text escapes all that is not a number
func (d document) html(w io.Writer) error {
	t, err := template.New("page").Parse(page)
	if err != nil {
		return err
	}
	code := strings.ReplaceAll(script+controls, "\r", "") // as a browser hashes it, however git checked it out
	hash := sha256.Sum256([]byte(code))
	p := htmlPage{
		Title: plain.Safe(d.title), Subtitle: plain.Safe(d.subtitle), Terms: terms, Style: template.CSS(style),
		Script: template.JS(code), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	if i := slices.IndexFunc(d.sections, func(s section) bool { return s.chart.data != nil }); i >= 0 {
		p.Data = d.sections[i].chart.data()
	}
	for _, s := range d.sections {
		h := htmlSection{
			Title:     plain.Safe(s.title),
			Class:     s.class,
			Folded:    s.folded,
			Zooms:     s.chart.data != nil,
			Lead:      plain.Safe(s.lead),
			Tiles:     s.tiles,
			Sentences: coll.Map(s.sentences, plain.Safe),
			Pointers:  coll.Map(s.pointers, pointer.safe),
			Wide:      s.table.isWide(),
			Notes:     coll.Map(s.notes, plain.Safe),
			Head:      s.table.htmlCells(s.table.head),
		}
		if s.tilesNote != "" {
			h.Notes = append(h.Notes, s.tilesNote)
		}
		if s.chart.svg != nil {
			h.SVG = template.HTML(s.chart.svg())
		} else {
			h.Lines = coll.Map(s.chart.lines, plain.Safe)
		}
		if s.chart.maps != nil {
			h.Maps = s.chart.maps()
		}
		for i, row := range s.table.rows {
			h.Rows = append(h.Rows, htmlRow{Cells: s.table.htmlCells(row)})
			h.Rows[i].Failed = s.table.failed != nil && s.table.failed[i]
			if s.table.links != nil {
				h.Rows[i].Cells[0].Link = s.table.links[i]
			}
			if s.table.times != nil && p.Data != nil {
				h.Rows[i].Times = &s.table.times[i]
			}
		}
		if !s.emptyAsText() || h.SVG != "" || h.Maps != nil || s.tiles != nil {
			p.Sections = append(p.Sections, h)
		}
	}
	return t.Execute(w, p)
}
