// Package report writes a run, a comparison, a benchmark or a trend as text, JSON, Markdown, CSV or HTML, and checks as JUnit XML.
// Text, Markdown and HTML are three renderings of one document.
package report

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"frametop/device/perfetto"
	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/gate"
	"frametop/stats/rack"
	"frametop/stats/result"
	"frametop/stats/trend"
)

// Format is a way to write a report.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "md"
	CSV      Format = "csv"
	HTML     Format = "html"
	JUnit    Format = "junit"
	Ticket   Format = "ticket"
	// These are binary, and so only for a file.
	Pprof    Format = "pprof"
	Perfetto Format = "pftrace"
)

type format struct {
	Format
	extensions []string
	write      func(Report, io.Writer) error
}

// binary formats go only into files.
func (f format) binary() bool { return f.Format == Pprof || f.Format == Perfetto }

// IsOfOneRun reports whether only the report on one run has the format.
func (f Format) IsOfOneRun() bool { return f == Ticket || f == Perfetto }

// formats is all that there is to know of each. A file has the first whose extension fits.
var formats = []format{
	{Text, []string{".txt", ".text"}, func(r Report, w io.Writer) error { return writeString(w, r.text()) }},
	{JSON, []string{".json"}, func(r Report, w io.Writer) error { return r.json(w) }},
	{Ticket, []string{".ticket.md"}, func(r Report, w io.Writer) error { return writeString(w, ticket(&r.run.Summary, r.Checks)) }},
	{Markdown, []string{".md", ".markdown"}, func(r Report, w io.Writer) error { return writeString(w, r.document().markdown()) }},
	{CSV, []string{".csv"}, func(r Report, w io.Writer) error { return r.csv(w) }},
	{HTML, []string{".html", ".htm"}, func(r Report, w io.Writer) error { return cmp.Or(r.page, &r).document().html(w) }},
	{JUnit, []string{".xml"}, func(r Report, w io.Writer) error { return writeJUnit(w, r.Checks, r.Failed) }},
	{Pprof, []string{".pprof"}, func(r Report, w io.Writer) error { return writeProfile(w, r.run) }},
	{Perfetto, []string{".pftrace", ".perfetto-trace"}, func(r Report, w io.Writer) error { return perfetto.Export(w, r.run) }},
}

func writeString(w io.Writer, s string) error {
	_, err := io.WriteString(w, s)
	return err
}

// Formats lists the values of --format.
func Formats() []string {
	return coll.Map(coll.Without(formats, format.binary), func(f format) string { return string(f.Format) })
}

// FormatNamed reads a value of --format.
func FormatNamed(name string) (Format, error) {
	if !slices.Contains(Formats(), name) {
		return "", fmt.Errorf("unknown format %q; the formats are %s", name, strings.Join(Formats(), ", "))
	}
	return Format(name), nil
}

// FormatOf goes by a file's extension.
func FormatOf(path string) (Format, error) {
	fits := func(extension string) bool { return strings.HasSuffix(strings.ToLower(path), extension) }
	for _, f := range formats {
		if slices.ContainsFunc(f.extensions, fits) {
			return f.Format, nil
		}
	}
	usual := coll.Map(formats, func(f format) string { return f.extensions[0] })
	last := len(usual) - 1
	return "", fmt.Errorf("cannot tell the format of %q; end it in %s or %s", path, strings.Join(usual[:last], ", "), usual[last])
}

// Report is something that can be written in any format. The zero value has only its JUnit form.
type Report struct {
	Checks []gate.Verdict
	Failed error           // what kept the work from being done
	Stop   <-chan struct{} // once it is closed writing fails, so that a signal leaves no half-written draft behind

	briefWidth int // 0 for the whole text
	printed    bool
	document   func() document
	json, csv  func(io.Writer) error
	run        *result.Summarized // nil for a report on many
	pages      RunPages
	linked     func(runLinks) document // the document with links to those pages
	tracesFrom string
	page       *Report // if set, the page is made from this
}

// ErrInterrupted is the error of work that a signal has stopped.
var ErrInterrupted = errors.New("interrupted")

type stoppable struct {
	io.Writer
	stop <-chan struct{}
}

func (s stoppable) Write(p []byte) (int, error) {
	select {
	case <-s.stop:
		return 0, ErrInterrupted
	default:
		return s.Writer.Write(p)
	}
}

// Write writes the report in a format.
func (r Report) Write(to io.Writer, f Format) error {
	w := bufio.NewWriter(stoppable{to, r.Stop})
	if err := formats[slices.IndexFunc(formats, func(row format) bool { return row.Format == f })].write(r, w); err != nil {
		return err
	}
	return w.Flush()
}

func reportOn[T any](data *T, compose func(*T) document, csv func(io.Writer, *T) error) Report {
	return Report{
		document: func() document { return compose(data) },
		json:     func(w io.Writer) error { return WriteJSON(w, data) },
		csv:      func(w io.Writer) error { return csv(w, data) },
	}
}

// OfRun is the report on one run.
func OfRun(run *result.Summarized) Report { return Report{}.withRun(run) }

func (r Report) withRun(run *result.Summarized) Report {
	r.document = func() document { return runDocument(run) }
	r.csv = func(w io.Writer) error { return runCSV(w, run) }
	r.run = run
	r.json = func(w io.Writer) error { return WriteJSON(w, &run.Summary) }
	return r
}

// OfRack is the report on a benchmark, or on a comparison of several phones.
func OfRack(r *rack.Result) Report { return linkingReportOn(r, rackDocument, rackCSV) }

// OfTrend is the report on a trend.
func OfTrend(t *trend.Trend) Report { return reportOn(t, trendDocument, trendCSV) }

// OfComparison is the report on a comparison.
func OfComparison(c *compare.Comparison) Report {
	return linkingReportOn(c, comparisonDocument, comparisonCSV)
}

// Briefly shortens the text of a report on one run, for a terminal of some width.
func (r Report) Briefly(width int) Report {
	r.briefWidth = max(width, textWidth)
	return r
}

func (r Report) text() string {
	if r.briefWidth > 0 {
		return brief(&r.run.Summary, r.briefWidth)
	}
	d := r.document()
	d.sections = slices.DeleteFunc(d.sections, func(s section) bool { return s.checks && r.printed })
	return d.text()
}

// WithPageOf takes the page from another report on the same run, which has its frames and its pictures.
func (r Report) WithPageOf(other Report) Report {
	r.page = &other
	return r
}

// Printed leaves the checks out of the text, for a command that prints them itself.
func (r Report) Printed() Report {
	r.printed = true
	return r
}

// Run is nil for a report on many.
func (r Report) Run() *result.Summarized { return r.run }
