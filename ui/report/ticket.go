package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
	"frametop/ui/plain"
)

// This file writes a run as Markdown to paste into a bug tracker.

const (
	ticketLines    = 25 // at most, before the backtraces
	ticketEpisodes = 3
	ticketDoubts   = 2
)

func ticket(s *summary.Summary) string {
	episodes := ticketsEpisodes(s)
	lines := []string{"## " + escapeMarkdown(ticketTitle(s, episodes)), "", escapeMarkdown(ticketFacts(s))}
	// The title has told of a crash, which is all that its headline does.
	if s.FirstCrash() == nil && len(episodes) > 0 {
		lines = append(lines, "", escapeMarkdown(s.Verdict.Headline))
	}
	worst := episodes[:min(len(episodes), ticketEpisodes)]
	rest := episodes[len(worst):]
	if len(worst) > 0 && worst[0].Text == words.Sentence(worst[0].Brief) { // the title has all of it
		worst = worst[1:]
	}
	beside, loose := s.NotesBeside(worst)
	var items []string
	for i, e := range worst {
		items = append(items, fmt.Sprintf("%d. %s", i+1, escapeMarkdown(withNotes(ticketEpisode(e), beside[i]))))
	}
	lines = withBlock(lines, "", items)
	if len(rest) > 0 {
		lines = append(lines, "", "The full report has "+plain.More(rest)+".")
	}
	lines = withBlock(lines, "Missing or doubtful", ticketsDoubts(s))

	// Notes that have no room go to the end, so that none is lost.
	const titleLines = 3
	notes := coll.Map(loose, func(n summary.Note) string { return ticketNote(s, n) })
	room := min(len(notes), ticketLines-len(lines)-titleLines-1)
	lines = withBlock(lines, "Notes", notes[:room])
	for _, backtrace := range backtraceSections(s) {
		lines = append(lines, "", strings.Join(backtrace.markdown(), "\n\n"))
	}
	lines = withBlock(lines, "More notes", notes[room:])
	return strings.Join(lines, "\n") + "\n"
}

// withBlock appends some lines under a title, which may be empty. Without lines it appends nothing.
func withBlock(lines []string, title string, block []string) []string {
	if len(block) == 0 {
		return lines
	}
	if title != "" {
		lines = append(lines, "", "### "+title)
	}
	return slices.Concat(lines, []string{""}, block)
}

// ticketsEpisodes leaves out the missing time where that only tells of a crash again.
func ticketsEpisodes(s *summary.Summary) []summary.Episode {
	onlyAfterCrashes := !slices.ContainsFunc(s.Missing, func(m summary.Missing) bool { return !s.IsLeftByCrash(m) })
	return coll.Without(maybe.Value(s.Verdict).Episodes, func(e summary.Episode) bool {
		return e.Kind == summary.MissingEpisode && onlyAfterCrashes
	})
}

// ticketTitle names the worst fault and its place. A run without one has its headline.
func ticketTitle(s *summary.Summary, episodes []summary.Episode) string {
	if len(episodes) == 0 {
		return cmp.Or(maybe.Value(s.Verdict).Headline, runTitle(s))
	}
	worst := episodes[0]
	title := words.Capital(cmp.Or(worst.Brief, strings.TrimSuffix(worst.Text, ".")))
	if worst.Kind == summary.ExitEpisode && s.FirstCrash() != nil && s.FirstCrash().Fault().Kind != "" {
		title = "Crash: " + worst.Brief
	}
	if len(worst.Times) == 0 {
		return title + inScene(worst.Segment)
	}
	longest := worst.Times[0]
	segment := cmp.Or(worst.Segment, s.Markers().SegmentAt(longest.Span().Middle()))
	return title + ", at " + words.At(longest.StartS) + inScene(segment)
}

// ticketFacts names the build and the phone, and says when the run was.
func ticketFacts(s *summary.Summary) string {
	d := s.Device
	started, length := "", ""
	if s.StartedAt != nil {
		started = s.StartedAt.Format("2006-01-02 15:04")
	}
	if s.DurationS != nil {
		length = plain.Span(units.FromSeconds(*s.DurationS))
	}
	return plain.Join(gameName(s), build(s), tagList(s.Tags), plain.Or("%s", d.Model), plain.Or("Android %s", d.Android),
		plain.Or("%.0f Hz", d.RefreshHz), started, length, part(s), simulated(s))
}

func ticketEpisode(e summary.Episode) string {
	where := ""
	if e.StartS != nil {
		where = "At " + words.At(*e.StartS) + inScene(e.Segment) + ": "
	}
	return where + e.Text
}

func ticketNote(s *summary.Summary, n summary.Note) string {
	segment := maybe.Of(segmentAt(s, n.AtS))
	return "- " + escapeMarkdown("At "+words.At(n.AtS)+inScene(segment)+": "+n.Text)
}

func ticketsDoubts(s *summary.Summary) []string {
	all := doubtsSection(s).sentences
	listed := slices.Clone(all[:min(len(all), ticketDoubts)])
	if more := len(all) - len(listed); more > 0 {
		listed[len(listed)-1] += fmt.Sprintf(" The full report has %d more.", more)
	}
	return coll.Map(listed, func(sentence string) string { return "- " + escapeMarkdown(sentence) })
}
