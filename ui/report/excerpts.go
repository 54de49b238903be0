package report

import (
	"fmt"
	"net/url"
	"strings"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/summary"
	"frametop/ui/plain"
)

// excerptsSection names the flight recorder's file for each of the play's longest hitches that has one.
func excerptsSection(s *summary.Summary) section {
	t := table{head: []string{"File", "Hitch"}, wraps: true}
	for _, h := range coll.Without(s.HitchesInPlay(), func(h cause.Hitch) bool { return h.Trace == nil }) {
		what := fmt.Sprintf("%.0f ms at %s", h.Ms, plain.Tenths(h.AtS))
		if place := h.Innermost(); place != "" {
			what += " in " + place
		}
		t.add(*h.Trace, what)
		t.links = append(t.links, linkToFile(*h.Trace))
	}
	if len(t.rows) == 0 {
		return section{}
	}
	return section{
		title: "Traces of the worst hitches",
		table: t,
		notes: []string{"The paths are relative to this file or, in printed output, to the run's. Perfetto's viewer and frametop report open each file."},
	}
}

// linkToFile escapes each name of a relative path, so that "#", "?" and "%" stay part of it.
// The page puts "./" before every link, so none can lead to another scheme or host.
func linkToFile(path string) string {
	return strings.Join(coll.Map(strings.Split(path, "/"), url.PathEscape), "/")
}
