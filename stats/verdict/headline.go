package verdict

import (
	"fmt"
	"math"
	"strings"
	"time"

	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

// RestAdvice is for long intervals on a screen that may be at rest.
const RestAdvice = "If this screen draws only when touched, these are rests: pass --idle-over 300ms."

// restLength is the one that RestAdvice names. It is no advice for a shorter frame.
const restLength = 300 * time.Millisecond

const tooFewFrames = "Too few frames for a diagnosis: it takes 100 to tell smooth from stutter."

var gradeWords = map[summary.Grade]string{summary.Good: "Good", summary.MostlyGood: "Mostly good", summary.NeedsWork: "Needs work"}

// faultClauses say why a run with a good average needs work.
var faultClauses = map[summary.Diagnosis]string{
	Freezes:   "it freezes",
	Locked:    "it is slow at times",
	LoadBound: "it is slow at times",
	Stutter:   "it stutters",
	Uneven:    "its frames are uneven",
	Leak:      "its memory keeps rising",
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(coll.Without(all, func(s string) bool { return s == "" }), " ")
}

// headline sums up a verdict for a producer.
func (j *judge) headline(grade summary.Grade, found episodes) string {
	switch {
	case found.has(Crashed):
		return j.crashHeadline()
	case grade == summary.NoGrade:
		return j.whyNoGrade(found)
	case j.metrics == nil:
		d := j.deadlines()
		return fmt.Sprintf("%s: %d of %d frames missed their deadline.", gradeWords[grade], d.missed, d.frames)
	}
	first := gradeWords[grade] + ": " + j.rate(grade) + j.faultClause(grade, found) + j.lossClause(found) + "."
	return sentences(first, j.playNote(), j.targetNote(grade, found), j.displayNote(found), j.googlePlayNote(), j.unwatchedNote(), j.crashOutsideNote())
}

// crashHeadline does not blame the game for an end that need not be its fault.
func (j *judge) crashHeadline() string {
	if reason := j.Summary.FirstCrash().Reason; reason == sample.Reboot || reason == sample.UnknownExit {
		return "The game " + reason.Phrase() + "."
	}
	return "The game crashed."
}

func (j *judge) whyNoGrade(found episodes) string {
	switch {
	case len(j.Summary.Failures) > 0:
		return "No verdict: the run is spoiled."
	case j.Summary.Unfinished:
		return "No verdict: this was saved before the run had ended."
	case j.mostlyLeftOut() && (found.has(Incomplete) || j.framesCounted() < enoughFrames):
		return sentences("No verdict: most of the run was not play.", j.crashOutsideNote())
	case found.has(Incomplete):
		return sentences("No verdict: too much of the run is missing.", j.crashOutsideNote())
	case j.framesCounted() == 0 && j.Summary.Stages != nil:
		return "No verdict: the dump gives no deadlines to judge its frames by."
	}
	tooFew := fmt.Sprintf("No verdict from %s: it takes %d.", words.Plural(j.framesCounted(), "frame"), enoughFrames)
	return sentences(tooFew, j.crashOutsideNote())
}

func (j *judge) mostlyLeftOut() bool { return j.leftOutS() > j.playS() }

// playNote says so where the verdict rests on the smaller part of the run, or the game may never have left a load.
func (j *judge) playNote() string {
	switch {
	case j.mayBeStuckInLoad():
		return fmt.Sprintf("The run ended %s into a load.", words.Lasting(j.EndsInLoadOf.Seconds()))
	case j.mostlyLeftOut():
		return fmt.Sprintf("The play took only %s of the run.", words.Lasting(j.playS()))
	}
	return ""
}

// rate gives the average and the target, and says so where that is a guess.
func (j *judge) rate(grade summary.Grade) string {
	fps, target := j.metrics.AvgFPS, j.Target.FPS
	atTarget := math.Abs(fps/target-1) <= 1-keepsUp
	keepsCap := j.Target.isAssumedCap() && atTarget && grade != summary.NeedsWork
	switch {
	case keepsCap && j.capIsUnproven():
		return fmt.Sprintf("a steady %.0f FPS, which may be a cap", fps)
	case keepsCap:
		return fmt.Sprintf("a steady %.0f FPS, which looks like a cap", fps)
	case j.Target.From == summary.Assumed && target != frames.DefaultTargetFPS:
		return fmt.Sprintf("%.0f FPS against an assumed %.4g", fps, target)
	}
	return fmt.Sprintf("%.0f FPS against %.4g", fps, target)
}

// displayNote names a display that was too slow for the target, unless the headline has done so.
func (j *judge) displayNote(found episodes) string {
	hz := maybe.Value(j.Summary.Device.RefreshHz)
	if hz == 0 || !frames.FallsShort(hz, j.Target.FPS) || found.firstCap() != nil {
		return ""
	}
	return fmt.Sprintf("The display ran at only %.0f Hz.", hz)
}

// faultClause is empty unless the run needs work though its average is good.
func (j *judge) faultClause(grade summary.Grade, found episodes) string {
	if grade != summary.NeedsWork || frames.FallsShort(j.metrics.AvgFPS, j.Target.FPS) {
		return ""
	}
	worst := found.first(func(e *episode) bool { return len(e.diagnoses) > 0 && e.capClause == "" })
	if worst == nil { // the game meets a target that is itself too low
		return ", but Google Play counts frames under 20 FPS as slow"
	}
	return ", but " + faultClauses[worst.diagnoses[0]]
}

// lossClause says how much of the run's time was lost.
func (j *judge) lossClause(found episodes) string {
	const leastTold = 50 * time.Millisecond // less would be written as 0.0 s
	lost := found.lost()
	if lost < leastTold {
		if lower := found.firstCap(); lower != nil {
			return ", with " + lower.capClause
		}
		if j.wasInterrupted() {
			return " while it drew, which was not all the time"
		}
		return ""
	}

	length := j.elapsed
	if j.timed {
		length = max(length, units.FromSeconds(maybe.Value(j.Summary.DurationS)))
	}
	switch {
	case length < 10*time.Second:
		return fmt.Sprintf(", with %.1f of %.1f s lost", lost.Seconds(), length.Seconds())
	case length < 2*time.Minute:
		return fmt.Sprintf(", with %.1f of %.0f s lost", lost.Seconds(), length.Seconds())
	}
	return fmt.Sprintf(", with %.1f s of %s lost", lost.Seconds(), words.Lasting(length.Seconds()))
}

// googlePlayNote is empty for a run of about a minute or less, since Google Play does not count a game's first minute.
func (j *judge) googlePlayNote() string {
	switch {
	case j.WithLeftOut.Elapsed() <= time.Minute+time.Second:
		return ""
	case j.WithLeftOut.SlowSession20FPS:
		return "It is over Google Play's limit for slow sessions."
	}
	return "It is within Google Play's limit for slow sessions."
}

func (j *judge) unwatchedNote() string {
	if why := j.Summary.Unwatched; why != nil {
		return "A crash may have gone unseen: " + *why + "."
	}
	if j.Summary.CrashesUnknown() {
		return "Crashes were not watched for."
	}
	return ""
}

func (j *judge) crashOutsideNote() string {
	if j.CrashOutside == nil {
		return ""
	}
	return fmt.Sprintf("Outside this part, %s.", j.CrashOutside)
}

// smoothAdvice is the advice for a smooth run. It mentions any noticeable episode or missing time.
func (j *judge) smoothAdvice(grade summary.Grade, found episodes) string {
	var flaws []string
	if e := found.firstNoticeable(); e != nil {
		flaws = append(flaws, e.Text)
	}
	if worst, some := j.Summary.WorstMissing(); some {
		flaws = append(flaws, fmt.Sprintf("%.1f s have no frames; %s.", summary.MissingS(j.Summary.Missing), worst))
	}
	if flaws == nil {
		return sentences("Smooth: "+j.rate(grade)+", with no stutter or freeze to look into.", j.unwatchedNote())
	}
	return sentences("Smooth: "+j.rate(grade)+".", sentences(flaws...), j.unwatchedNote())
}
