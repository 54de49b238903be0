package report

import (
	"html"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"

	"frametop/stats/cause"
)

func TestAnExcerptIsNamedAndLinkedAsAFileBesideThePage(t *testing.T) {
	page, _ := url.Parse("file:///runs/night/run.html")
	link := regexp.MustCompile(`<a href="([^"]*)">`)
	for _, file := range []string{
		"run-traces/hitch-01.pftrace", "../all traces/50% #2?.pftrace", "javascript:alert(1)", "//example.invalid/a",
		"https://example.invalid/a", `\\example.invalid\a`, `"><script>alert(1)</script>`,
	} {
		run := runOf(t, "game", steady(200))
		run.Summary.Hitches = []cause.Hitch{{AtS: 1, Ms: 120, Cause: cause.Busy, Stack: []string{"Pool<int>::Grow"}, Trace: &file}}
		wants(t, written(t, OfRun(run), Text), "Traces of the worst hitches", file, "120 ms", "Pool<int>::Grow")

		out := written(t, OfRun(run), HTML)
		found := link.FindStringSubmatch(out)
		if found == nil || strings.Contains(out, "<script>alert") || strings.Contains(out, "<int>") {
			t.Fatalf("%q has no link, or did not stay text", file)
		}
		target, err := page.Parse(html.UnescapeString(found[1]))
		if err != nil || target.Scheme != "file" || target.Host != "" || path.Clean(target.Path) != path.Join("/runs/night", file) {
			t.Errorf("%q leads to %v: %v", file, target, err)
		}
	}
}
