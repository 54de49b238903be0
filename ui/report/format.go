// Package report writes a run, a comparison, a benchmark or a trend as text, JSON, Markdown, CSV or HTML, and checks as JUnit XML.
// Text, Markdown and HTML are three renderings of one document.
package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"frametop/device/doctor"
	"frametop/stats"
	"frametop/stats/compare"
	"frametop/stats/rack"
	"frametop/stats/trend"
	"frametop/ui/plain"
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
	Pprof    Format = "pprof" // binary, and so only for a file
)

// Formats lists the values of --format.
func Formats() []string {
	return []string{string(Text), string(JSON), string(Markdown), string(CSV), string(HTML), string(JUnit)}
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
	f, ok := map[string]Format{
		".txt": Text, ".text": Text, ".json": JSON, ".md": Markdown, ".markdown": Markdown, ".csv": CSV, ".html": HTML, ".htm": HTML,
		".xml": JUnit, ".pprof": Pprof,
	}[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return "", fmt.Errorf("cannot tell the format of %q; end it in .txt, .json, .md, .csv, .html, .xml or .pprof", path)
	}
	return f, nil
}

// Report is something that can be written in any format.
type Report func(w io.Writer, f Format) error

// OfRun is the report on one run.
func OfRun(run *stats.Run) Report {
	others := report(&run.Summary, func() document { return runDocument(run) }, func(w io.Writer) error { return runCSV(w, run) })
	return func(w io.Writer, f Format) error {
		if f == Pprof {
			return writeProfile(w, run)
		}
		return others(w, f)
	}
}

// OfRack is the report on a benchmark, or on a comparison of several phones.
func OfRack(r *rack.Result) Report {
	return report(r, func() document { return rackDocument(r) }, func(w io.Writer) error { return rackCSV(w, r) })
}

// OfTrend is the report on a trend.
func OfTrend(t *trend.Trend) Report {
	return report(t, func() document { return trendDocument(t) }, func(w io.Writer) error { return trendCSV(w, t) })
}

// OfComparison is the report on a comparison.
func OfComparison(c *compare.Comparison) Report {
	return report(c, func() document { return comparisonDocument(c) }, func(w io.Writer) error { return comparisonCSV(w, c) })
}

func report[T stats.Summary | compare.Comparison | rack.Result | trend.Trend | doctor.Checkup](data *T, compose func() document, csv func(io.Writer) error) Report {
	return func(to io.Writer, f Format) (err error) {
		w := bufio.NewWriter(to)
		switch f {
		case JSON:
			err = WriteJSON(w, data)
		case CSV:
			err = csv(w)
		case HTML:
			err = compose().html(w)
		case Markdown:
			_, err = w.WriteString(compose().markdown())
		case JUnit:
			err = writeJUnit(w, nil, nil)
		case Pprof:
			err = errors.New("only one run has call stacks")
		case Text:
			_, err = w.WriteString(compose().text())
		}
		if err != nil {
			return err
		}
		return w.Flush()
	}
}

// joinLists puts each long list of numbers on one line. No string can hold the start of one, for its line break.
func joinLists(data []byte) []byte {
	out := make([]byte, 0, len(data))
	for {
		before, rest, found := bytes.Cut(data, []byte("[\n"))
		out, data = append(out, before...), rest
		if !found {
			return out
		}
		after := bytes.TrimLeft(rest, "0123456789-+.e nul,\n")
		list := rest[:len(rest)-len(after)]
		out = append(out, '[')
		if !bytes.HasPrefix(after, []byte("]")) || bytes.Count(list, []byte(",")) < 2 {
			out = append(out, '\n')
			continue
		}
		for word := range bytes.FieldsSeq(list) {
			out = append(out, word...)
		}
		data = after
	}
}

// WriteJSON writes indented JSON that is safe to print: the encoder escapes only some control characters itself.
func WriteJSON[T any](w io.Writer, v T) error {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	data = joinLists(data)
	out := make([]byte, 0, len(data)+1)
	for _, r := range string(data) {
		if r > '~' && plain.Unsafe(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	_, err = w.Write(append(out, '\n'))
	return err
}
