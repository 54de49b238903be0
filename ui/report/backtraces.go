package report

import (
	"fmt"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/summary"
	"frametop/stats/words"
)

// backtraceClass makes a page wrap the lines, and give them a button that copies them.
const backtraceClass = "backtrace"

// backtraceSections keep what the phone's crash buffer will have lost by the morning. Crashes that are alike share one.
func backtraceSections(s *summary.Summary) (out []section) {
	for _, alike := range s.AlikeCrashes() {
		i := slices.IndexFunc(alike, func(e summary.Exit) bool { return len(e.Backtrace) > 0 })
		if i < 0 {
			continue
		}
		shown := section{title: "Backtrace at " + words.At(alike[i].AtS), class: backtraceClass, chart: chart{lines: alike[i].Backtrace}}
		if others := slices.Delete(slices.Clone(alike), i, i+1); len(others) > 0 {
			shown.sentences = []string{"It crashed in the same way at " + timesOf(others) + "."}
		}
		out = append(out, shown)
	}
	return out
}

func timesOf(exits []summary.Exit) string {
	const mostNamed = 8
	times := coll.Map(exits[:min(len(exits), mostNamed)], func(e summary.Exit) string { return words.At(e.AtS) + inScene(e.Segment) })
	if more := len(exits) - mostNamed; more > 0 {
		times = append(times, fmt.Sprintf("and %s", words.Plural(more, "more time")))
	}
	return strings.Join(times, ", ")
}

// inScene continues a sentence. It is empty for nil.
func inScene(segment *string) string {
	if segment == nil {
		return ""
	}
	return ` in "` + *segment + `"`
}
