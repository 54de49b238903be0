package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/words"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

// brief is what stays in the terminal after the dashboard. It has at most 20 lines, whatever the run.
func brief(s *summary.Summary, width int) string {
	var lines []string
	say := func(text string, indent, most int) {
		wrapped := strings.Split(plain.Wrap(plain.Safe(text), width-indent-1), "\n")
		if len(wrapped) > most {
			wrapped = append(wrapped[:most-1], ansi.Truncate(strings.Join(wrapped[most-1:], " "), width-indent-1, "…"))
		}
		lines = append(lines, wrapped[0])
		for _, line := range wrapped[1:] {
			lines = append(lines, strings.Repeat(" ", indent)+line)
		}
	}
	say(runTitle(s), 0, 1)
	lines = append(lines, "")
	v := maybe.Value(s.Verdict)
	say(v.Headline, 0, 3)
	// An episode is told in full or not at all, since its advice comes last.
	const mostListed, episodeLines, indent = 3, 6, 9
	listed := 0
	end := len(lines) + episodeLines
	for _, e := range v.Episodes[:min(len(v.Episodes), mostListed)] {
		where := ""
		if e.StartS != nil {
			where = plain.Join(words.At(*e.StartS), maybe.Value(e.Segment)) + ": "
		}
		first := len(lines)
		say(where+e.Text, indent, episodeLines)
		if len(lines) > end {
			lines = lines[:first]
			break
		}
		lines[first] = fmt.Sprintf("%7s  %s", plain.Lost(e.LostS), lines[first])
		listed++
	}
	if rest := v.Episodes[listed:]; len(rest) > 0 {
		lines = append(lines, fmt.Sprintf("%7s  %d more", plain.Lost(new(summary.LostBy(rest).Seconds())), len(rest)))
	}
	if note := leftOutNote(s); note != "" {
		say(note, 0, 1)
	}
	if sentences := doubtsSection(s).sentences; len(sentences) > 0 {
		say(words.Plural(len(sentences), "warning")+": "+sentences[0], 0, 2)
	}
	if s.Overview != nil {
		lines = append(lines, "", "FPS  "+sparkline(s.Overview.FPS, s.VerdictTarget())+"  "+words.At(maybe.Value(s.DurationS)))
	}
	if m, basis := s.Best(); m != nil {
		figures := coll.Map(tiles(s, m, basis), func(t tile) string { return t.Name + " " + t.Value })
		const onFirstLine = 3
		figures = append(figures, plain.Count(m.FrozenFrames)+" frozen", string(basis), string(plot.ExtraIn(s)))
		lines = append(lines, "", plain.Join(figures[:onFirstLine]...), plain.Join(figures[onFirstLine:]...))
	}
	return strings.Join(lines, "\n") + "\n"
}

// sparkline gives each column its lowest rate, so that no dip is averaged away.
func sparkline(fps []*float64, target float64) string {
	const widest = 60
	var out []rune
	for column := range slices.Chunk(fps, len(fps)/widest+1) {
		lowest := math.Inf(1)
		bar := ' '
		for _, v := range column {
			if v != nil {
				lowest = min(lowest, *v)
				bar = []rune("▁▂▃▄▅▆▇█")[int(min(max(lowest/max(target, 1), 0), 1)*7+0.25)]
			}
		}
		out = append(out, bar)
	}
	return string(out)
}
