package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/gate"
	"frametop/stats/words"
	"frametop/ui/plain"
)

// VerdictLine words a verdict, and how to accept what made it fail.
func VerdictLine(v gate.Verdict) string {
	switch {
	case v.Tolerated:
		return v.String() + "; this is only a warning"
	case v.AllowedBy != "":
		return fmt.Sprintf(`%s; to allow it, add --require "%s"`, v, v.AllowedBy)
	}
	return v.String()
}

// CheckLines gives a line to each verdict that did not pass, and then one line to all that did.
func CheckLines(verdicts []gate.Verdict) []string {
	lines := coll.Map(failures(verdicts), VerdictLine)
	if passes := passesOf(verdicts); len(passes) > 0 {
		lines = append(lines, "PASS  "+strings.Join(passes, "; "))
	}
	return lines
}

// passesOf words each condition that never failed: with its value if it was checked once, and otherwise with a count.
func passesOf(verdicts []gate.Verdict) (out []string) {
	passed := coll.Without(verdicts, func(v gate.Verdict) bool { return !v.Passed })
	for _, condition := range distinct(passed, gate.Verdict.Label) {
		isOther := func(v gate.Verdict) bool { return v.Label() != condition }
		all := coll.Without(verdicts, isOther)
		if anyRed(all) {
			continue
		}
		detail := all[0].Detail
		if len(all) > 1 {
			detail = fmt.Sprintf("%d of %d", len(coll.Without(passed, isOther)), len(all))
		}
		out = append(out, fmt.Sprintf("%s  (%s)", condition, detail))
	}
	return out
}

// distinct words each verdict, and keeps the first of those that read alike.
func distinct(verdicts []gate.Verdict, word func(gate.Verdict) string) (out []string) {
	for _, v := range verdicts {
		if text := word(v); !slices.Contains(out, text) {
			out = append(out, text)
		}
	}
	return out
}

// failures are the verdicts that did not pass, the gravest first.
func failures(verdicts []gate.Verdict) []gate.Verdict {
	out := coll.Without(verdicts, func(v gate.Verdict) bool { return v.Passed })
	slices.SortStableFunc(out, func(a, b gate.Verdict) int { return cmp.Compare(b.Outcome().Gravity(), a.Outcome().Gravity()) })
	return out
}

func withOutcome(verdicts []gate.Verdict, outcome gate.Outcome) []gate.Verdict {
	return coll.Without(verdicts, func(v gate.Verdict) bool { return v.Outcome() != outcome })
}

func anyRed(verdicts []gate.Verdict) bool { return slices.ContainsFunc(verdicts, gate.Verdict.IsRed) }

// failedCounts has a sentence on the checks that failed, and one on those that cannot be told, if there are any.
func failedCounts(verdicts []gate.Verdict) (out []string) {
	if failed := withOutcome(verdicts, gate.Fail); len(failed) > 0 {
		out = append(out, words.Plural(len(failed), "check")+" failed.")
	}
	unsure := withOutcome(verdicts, gate.CannotTell)
	switch {
	case anyRed(unsure):
		out = append(out, words.Plural(len(unsure), "check")+" cannot be told.")
	case len(unsure) > 0:
		out = append(out, words.Plural(len(unsure), "check")+" cannot be told, which is only a warning.")
	}
	return out
}

// failedBy lists the conditions that a run has failed.
func failedBy(run string, verdicts []gate.Verdict) []string {
	own := coll.Without(withOutcome(verdicts, gate.Fail), func(v gate.Verdict) bool { return v.Run != run })
	return distinct(own, gate.Verdict.Label)
}

// withFailures puts what a run has failed before the rest that is said of it.
func withFailures(conditions []string, rest string) string {
	if len(conditions) == 0 {
		return rest
	}
	return plain.Join("failed "+strings.Join(conditions, ", "), rest)
}

func checksSection(verdicts []gate.Verdict, links runLinks) section {
	failed := failures(verdicts)
	const listed = 12
	out := section{title: "Checks", checks: true}
	for _, v := range failed[:min(len(failed), listed)] {
		out.pointers = append(out.pointers, pointer{Text: VerdictLine(v), Link: links[v.Run]})
	}
	if rest := len(failed) - listed; rest > 0 {
		out.notes = append(out.notes, fmt.Sprintf("The JSON has %d more.", rest))
	}
	if passed := len(verdicts) - len(failed); passed > 0 {
		out.notes = append(out.notes, fmt.Sprintf("%d of %d passed.", passed, len(verdicts)))
	}
	return out
}
