package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/words"
	"frametop/ui/plain"
)

// This file writes a run as Markdown to paste into a bug tracker.

const (
	mostTicketLines  = 25 // before the backtraces
	mostEpisodes     = 3
	mostDoubts       = 2
	mostFailedChecks = 2
)

func ticket(s *summary.Summary, checks []gate.Verdict) string {
	episodes := episodesForTicket(s)
	failed := coll.Without(checks, func(v gate.Verdict) bool { return !v.IsRed() })
	title := ticketTitle(s, episodes, failed)
	if isAboutANote(s, failed) {
		title = noteWithPlace(s, s.Notes[0])
		others := *s // a copy without the note that is now the title
		others.Notes = s.Notes[1:]
		s = &others
	}
	lines := []string{"## " + escapeMarkdown(title), "", escapeMarkdown(ticketFacts(s))}
	// The title has told of a crash, which is all that its headline does.
	if headline := maybe.Value(s.Verdict).Headline; s.FirstCrash() == nil && headline != "" {
		lines = append(lines, "", escapeMarkdown(headline))
	}
	worst := episodes[:min(len(episodes), mostEpisodes)]
	rest := episodes[len(worst):]
	if len(worst) > 0 && isWhollyInTitle(worst[0]) {
		worst = worst[1:]
	}
	beside, loose := s.NotesBeside(worst)
	var items []string
	for i, e := range worst {
		items = append(items, fmt.Sprintf("%d. %s", i+1, escapeMarkdown(withNotes(episodeWithPlace(e), beside[i]))))
	}
	lines = withBlock(lines, "", items)
	if len(rest) > 0 {
		lines = append(lines, "", "The full report has "+plain.More(rest)+".")
	}
	lines = withBlock(lines, "", firstFew(coll.Map(failed, gate.Verdict.String), mostFailedChecks))
	lines = withBlock(lines, "Missing or doubtful", firstFew(doubtsSection(s).sentences, mostDoubts))

	// Notes that have no room go to the end, so that none is lost.
	const linesAroundNotes = 4 // a title, and three blank lines
	notes := coll.Map(loose, func(n summary.Note) string { return "- " + escapeMarkdown(noteWithPlace(s, n)) })
	room := min(len(notes), mostTicketLines-len(lines)-linesAroundNotes)
	lines = withBlock(lines, "Notes", notes[:room])
	for _, backtrace := range backtraceSections(s) {
		lines = append(lines, "", strings.Join(backtrace.markdown(), "\n\n"))
	}
	lines = withBlock(lines, "More notes", notes[room:])
	return strings.Join(lines, "\n") + "\n"
}

// isWhollyInTitle holds for an exit whose text says no more than its brief form, which is in the title.
func isWhollyInTitle(e summary.Episode) bool {
	return e.Kind == summary.ExitEpisode && e.Text == words.Sentence(e.Brief)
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

// episodesForTicket leaves out the missing time where that only tells of a crash or of a freeze again.
func episodesForTicket(s *summary.Summary) []summary.Episode {
	all := maybe.Value(s.Verdict).Episodes
	hasFreeze := slices.ContainsFunc(all, func(e summary.Episode) bool { return e.Kind == summary.FreezeEpisode })
	isTold := func(m summary.Missing) bool { return s.IsLeftByCrash(m) || hasFreeze && m.Kind == summary.MissingPause }
	if len(coll.Without(s.Missing, isTold)) > 0 {
		return all
	}
	return coll.Without(all, func(e summary.Episode) bool { return e.Kind == summary.MissingEpisode })
}

// ticketTitle names the worst fault and its place. A failed check comes before a flaw that the verdict thinks little of.
func ticketTitle(s *summary.Summary, episodes []summary.Episode, failed []gate.Verdict) string {
	grade := maybe.Value(s.Verdict).Grade
	switch {
	case len(failed) > 0 && (isMild(s) || len(episodes) == 0):
		return "Failed check: " + failed[0].Label()
	case len(episodes) == 0:
		return cmp.Or(gradeTitles[grade], "No verdict") + ": " + runTitle(s)
	case isMild(s):
		return gradeTitles[grade] + ", but for " + briefWithPlace(s, episodes[0])
	case episodes[0].Kind == summary.ExitEpisode:
		return "Crash: " + briefWithPlace(s, episodes[0])
	case episodes[0].Kind == summary.MissingEpisode && len(s.Exits) > 0:
		return words.Capital(s.Exits[0].String())
	}
	return words.Capital(briefWithPlace(s, episodes[0]))
}

// isMild holds where the verdict found the run good, or mostly good.
func isMild(s *summary.Summary) bool {
	grade := maybe.Value(s.Verdict).Grade
	return grade == summary.Good || grade == summary.MostlyGood
}

// isAboutANote holds where the tester saw a fault and frametop found none worth a ticket.
func isAboutANote(s *summary.Summary, failed []gate.Verdict) bool {
	return len(s.Notes) > 0 && len(failed) == 0 && isMild(s)
}

var gradeTitles = map[summary.Grade]string{summary.Good: "Good", summary.MostlyGood: "Mostly good", summary.NeedsWork: "Needs work"}

// briefWithPlace gives an episode in a few words, with its worst time and the scene of that.
func briefWithPlace(s *summary.Summary, e summary.Episode) string {
	brief := cmp.Or(e.Brief, strings.TrimSuffix(e.Text, "."))
	if len(e.Times) == 0 {
		return brief + inScene(e.Segment)
	}
	longest := e.Times[0]
	scene := e.Segment
	if scene == nil && e.Kind != summary.ExitEpisode { // an exit without a scene is in none that is known
		scene = s.Markers().SegmentAt(longest.Span().Middle())
	}
	return brief + ", at " + words.At(longest.StartS) + inScene(scene)
}

// ticketFacts names the build and the phone, and says when the run was.
func ticketFacts(s *summary.Summary) string {
	d := s.Device
	started, length := startAndLength(s)
	return plain.Join(gameName(s), build(s), tagList(s.Tags), plain.Or("%s", d.Model), plain.Or("Android %s", d.Android),
		plain.Or("%.0f Hz", d.RefreshHz), started, length, part(s), simulated(s))
}

func episodeWithPlace(e summary.Episode) string {
	where := ""
	if e.StartS != nil {
		where = "At " + words.At(*e.StartS) + inScene(e.Segment) + ": "
	}
	return where + e.Text
}

func noteWithPlace(s *summary.Summary, n summary.Note) string {
	segment := maybe.Of(segmentAt(s, n.AtS))
	return "At " + words.At(n.AtS) + inScene(segment) + ": " + n.Text
}

// firstFew makes a list of some sentences, and counts those that it leaves out.
func firstFew(all []string, most int) []string {
	listed := slices.Clone(all[:min(len(all), most)])
	if more := len(all) - len(listed); more > 0 {
		listed[len(listed)-1] += fmt.Sprintf(" The full report has %d more.", more)
	}
	return coll.Map(listed, func(sentence string) string { return "- " + escapeMarkdown(sentence) })
}
