package report

import (
	"crypto/sha256"
	_ "embed" // the page and its parts
	"encoding/base64"
	"fmt"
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
	//go:embed run.css
	runStyle string
	//go:embed timeline.js
	timelineScript string
	//go:embed pictures.js
	picturesScript string
	//go:embed readout.js
	readoutScript string
	//go:embed controls.js
	controlsScript string
	//go:embed rows.js
	rowsScript string
	//go:embed copy.js
	copyScript string
)

type htmlPage struct {
	Title, Subtitle string
	// Findings and Charts open the page of a run, side by side where there is room.
	Findings, Charts []htmlSection
	Sections         []htmlSection
	Terms            []string
	Style            template.CSS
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
	Wide               bool // its table is too wide for a phone's screen
	SVG                template.HTML
	Maps               *pageMaps
	Lines              []string // in place of a chart
	Zooms, Folded      bool
	Head               []htmlCell
	Rows               []htmlRow
	FoldLabel          string
}

type htmlRow struct {
	Cells       []htmlCell
	Failed      bool
	Folded      bool
	Times       *timeRange // its place on the timeline
	Recurrences string     // as "from,to from,to"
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
	p := htmlPage{
		Title: plain.Safe(d.title), Subtitle: plain.Safe(d.subtitle), Terms: terms, Style: template.CSS(style + runStyle),
	}
	if i := slices.IndexFunc(d.sections, func(s section) bool { return s.chart.data != nil }); i >= 0 {
		p.Data = d.sections[i].chart.data()
	}
	code := d.script(p.Data != nil)
	hash := sha256.Sum256([]byte(code))
	p.Script = template.JS(code)
	p.ScriptHash = base64.StdEncoding.EncodeToString(hash[:])
	for _, s := range d.sections {
		if s.onPage != nil {
			s = s.onPage()
		}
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
			FoldLabel: s.table.fold.label,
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
			h.Rows[i].Folded = s.table.fold.rows != nil && s.table.fold.rows[i]
			if s.table.links != nil {
				h.Rows[i].Cells[0].Link = s.table.links[i]
			}
			if s.table.times != nil && p.Data != nil {
				h.Rows[i].Times = &s.table.times[i]
			}
			if s.table.recurrences != nil {
				h.Rows[i].Recurrences = listOfRanges(s.table.recurrences[i])
			}
		}
		if !s.emptyAsText() || h.SVG != "" || h.Maps != nil || s.tiles != nil {
			p.Sections = append(p.Sections, h)
		}
	}
	p.splitOpening()
	return t.Execute(w, p)
}

// script is empty for a page that needs none.
func (d document) script(hasTimeline bool) string {
	code := ""
	if hasTimeline {
		code = timelineScript + picturesScript + readoutScript + controlsScript + rowsScript
	}
	if slices.ContainsFunc(d.sections, func(s section) bool { return s.class == backtraceClass }) {
		code += copyScript
	}
	return strings.ReplaceAll(code, "\r", "") // as a browser hashes it, however git checked it out
}

// splitOpening takes the timeline, and all that comes before it, out of Sections.
func (p *htmlPage) splitOpening() {
	end := 1 + slices.IndexFunc(p.Sections, func(s htmlSection) bool { return s.Zooms })
	for _, s := range p.Sections[:end] {
		if s.Zooms || s.Tiles != nil {
			p.Charts = append(p.Charts, s)
		} else {
			p.Findings = append(p.Findings, s)
		}
	}
	p.Sections = p.Sections[end:]
}

func listOfRanges(times []timeRange) string {
	return strings.Join(coll.Map(times, func(t timeRange) string { return fmt.Sprintf("%g,%g", t.FromS, t.ToS) }), " ")
}
