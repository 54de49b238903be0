package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
	"frametop/ui/plain"
)

// What a report opens with: the game, the build and the phone, and a verdict.

func gameName(s *summary.Summary) string {
	if s.Layer.Package == nil && s.Layer.Name != nil {
		return sample.Title(*s.Layer.Name)
	}
	return plain.Or("%s", s.Layer.Package)
}

func build(s *summary.Summary) string {
	return plain.Join(plain.Or("%s", cmp.Or(s.Bench, &sample.Turn{}).Variant), plain.Or("%s", s.App.Version()), plain.Or("%s", s.Label))
}

func part(s *summary.Summary) string {
	if s.Part == nil {
		return ""
	}
	if !s.Part.Picks() {
		return s.Part.String()
	}
	return "only " + s.Part.String()
}

func tagList(tags map[string]string) string {
	return strings.Join(coll.Map(slices.Sorted(maps.Keys(tags)), func(key string) string { return key + "=" + tags[key] }), ", ")
}

func runTitle(s *summary.Summary) string {
	return cmp.Or(plain.Join(gameName(s), build(s), plain.Or("%s", s.Device.Model), part(s), simulated(s)), "Frame times")
}

func runSubtitle(s *summary.Summary) string {
	started, length := startAndLength(s)
	android := plain.Or("Android %s", s.Device.Android)
	return plain.Join("frametop summary", started, length, android, plain.Or("%.0f Hz", s.Device.RefreshHz))
}

var gradeClasses = map[summary.Grade]string{summary.Good: " good", summary.NeedsWork: " bad"}

// listedEpisodes are those that cost most.
func listedEpisodes(s *summary.Summary) []summary.Episode {
	const listed = 8
	all := maybe.Value(s.Verdict).Episodes
	return all[:min(len(all), listed)]
}

func verdictSection(s *summary.Summary) section {
	v := maybe.Value(s.Verdict)
	listed := listedEpisodes(s)
	out := section{title: "Verdict", class: "verdict" + gradeClasses[v.Grade], lead: v.Headline, table: episodesTable(s, listed)}
	if rest := v.Episodes[len(listed):]; len(rest) > 0 {
		out.notes = []string{"The JSON summary has " + plain.More(rest) + "."}
	}
	var leftOut []string
	if note := leftOutNote(s); note != "" {
		leftOut = []string{note}
	}
	out.notes = append(out.notes, leftOut...)
	out.onPage = func() section {
		return section{title: out.title, class: out.class, lead: out.lead, table: foldedEpisodes(s), notes: leftOut}
	}
	return out
}

// foldedEpisodes has every episode. The worst few are in view, and any that the user took a note on.
func foldedEpisodes(s *summary.Summary) table {
	const inView = 3
	all := maybe.Value(s.Verdict).Episodes
	notes := notesOfEpisodes(s)
	t := episodesTable(s, all)
	var hidden []summary.Episode
	for i, e := range all {
		isHidden := i >= inView && len(notes[i]) == 0
		t.fold.rows = append(t.fold.rows, isHidden)
		if isHidden {
			hidden = append(hidden, e)
		}
	}
	if len(hidden) > 0 {
		t.fold.label = plain.More(hidden)
	}
	return t
}

// leftOutNote says what the verdict does not take for play. It is empty if that is nothing.
func leftOutNote(s *summary.Summary) string {
	const mostNamed = 4
	var names []string
	seconds := map[string]float64{}
	for _, l := range s.LeftOut() {
		name := `"` + l.Name + `"`
		if l.Kind == summary.Away {
			name = "away in " + l.Name
		}
		if _, known := seconds[name]; !known {
			names = append(names, name)
		}
		seconds[name] += l.DurationS
	}
	if len(names) == 0 {
		return ""
	}
	parts := coll.Map(names[:min(len(names), mostNamed)], func(name string) string {
		return fmt.Sprintf("%s for %s", name, words.Lasting(seconds[name]))
	})
	if len(names) > mostNamed {
		parts = append(parts, fmt.Sprintf("and %d more", len(names)-mostNamed))
	}
	return "Left out of the verdict: " + strings.Join(parts, "; ") + "."
}

// episodesTable lists the verdict's first episodes. A row gives the episode's start, and leads to its worst time.
func episodesTable(s *summary.Summary, first []summary.Episode) table {
	notes := notesOfEpisodes(s)
	t := table{head: []string{"Lost", "At", "Scene", "What"}, wraps: true}
	for i, e := range first {
		times := worstFirst(e)
		at := ""
		if e.StartS != nil {
			at = words.At(*e.StartS)
		}
		t.add(plain.Lost(e.LostS), at, maybe.Value(e.Segment), withNotes(e.Text, notes[i]))
		t.times = append(t.times, times[0])
		t.recurrences = append(t.recurrences, times[1:])
	}
	return t.withoutEmptyColumn(2).withoutEmptyColumn(1).withoutEmptyColumn(0)
}

// worstFirst returns the times of an episode. An older summary has only the span of them all.
func worstFirst(e summary.Episode) []timeRange {
	times := e.Times
	if len(times) == 0 {
		times = []summary.Interval{{StartS: maybe.Value(e.StartS), DurationS: maybe.Value(e.DurationS)}}
	}
	return coll.Map(times, func(t summary.Interval) timeRange { return timeRange{FromS: t.StartS, ToS: t.StartS + t.DurationS} })
}

// verdictSentence is a verdict within a report on many runs.
func verdictSentence(s *summary.Summary) string {
	v := maybe.Value(s.Verdict)
	if len(v.Episodes) == 0 || v.Grade == summary.Good {
		return v.Headline
	}
	if e := v.Episodes[0]; e.Segment != nil {
		return fmt.Sprintf(`%s In "%s": %s`, v.Headline, *e.Segment, e.Text)
	}
	return v.Headline + " " + v.Episodes[0].Text
}

// startAndLength words when a run began and how long it took. Each is empty if it is not known.
func startAndLength(s *summary.Summary) (started, length string) {
	if s.StartedAt != nil {
		started = s.StartedAt.Format("2006-01-02 15:04")
	}
	if s.DurationS != nil {
		length = plain.Span(units.FromSeconds(*s.DurationS))
	}
	return started, length
}
