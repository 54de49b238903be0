package verdict

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

// RestAdvice is for long intervals on a screen that may be at rest.
const RestAdvice = "If this screen draws only when touched, these are rests: pass --idle-over 300ms."

const (
	tooFew     = "Too few frames for a diagnosis: it takes 100 to tell smooth from stutter."
	unfinished = "No verdict: this was saved before the run had ended."
)

func sentences(all ...string) string {
	return strings.Join(coll.Without(all, func(s string) bool { return s == "" }), " ")
}

func (e *Evidence) rate() string { return fmt.Sprintf("%.0f FPS against %.4g", e.m.AvgFPS, e.Aim()) }

func (e *Evidence) unwatched() string {
	return maybe.If(e.Unwatched(), "Crashes were not watched for.")
}

// smooth names whatever was not, however little.
func (e *Evidence) smooth(all []episode) string {
	var but []string
	if i := slices.IndexFunc(all, func(ep episode) bool { return ep.felt }); i >= 0 {
		but = append(but, all[i].Text)
	}
	if worst, found := e.WorstMissing(); found {
		but = append(but, fmt.Sprintf("%.1f s have no frames; %s.", e.MissingS(), worst))
	}
	if but == nil {
		return sentences("Smooth: "+e.rate()+", with no stutter or freeze to look into.", e.unwatched())
	}
	return sentences("Smooth: "+e.rate()+".", sentences(but...), e.unwatched())
}

// headline sums up a verdict for a producer.
func (e *Evidence) headline(grade summary.Grade, all []episode) string {
	outside := ""
	if e.Outside != nil {
		outside = fmt.Sprintf("Outside this part, %s.", e.Outside)
	}
	word := map[summary.Grade]string{summary.Good: "Good", summary.MostlyGood: "Mostly good", summary.NeedsWork: "Needs work"}[grade]
	rendered, late := e.deadlines()
	switch {
	case e.has(Crashed):
		return "The game crashed."
	case len(e.Failures) > 0:
		return "No verdict: the run is spoiled."
	case e.Unfinished:
		return unfinished
	case e.has(Incomplete):
		return sentences("No verdict: too much of the run is missing.", outside)
	case grade == summary.NoGrade && e.m == nil && rendered == 0 && e.Stages != nil:
		return "No verdict: the dump gives no deadlines to judge its frames by."
	case grade == summary.NoGrade:
		return sentences(fmt.Sprintf("No verdict from %s: it takes %d.", words.Plural(maybe.Value(e.m).Frames+rendered, "frame"), enoughFrames), outside)
	case e.m == nil:
		return fmt.Sprintf("%s: %d of %d frames missed their deadline.", word, late, rendered)
	}
	return sentences(word+": "+e.rate()+e.cost(grade, all)+".", e.play(), e.unwatched(), outside)
}

// cost says what was lost, and why a run with a good average needs work.
func (e *Evidence) cost(grade summary.Grade, all []episode) (text string) {
	var lostS float64
	for _, ep := range all {
		lostS += ep.lostS()
	}
	if grade == summary.NeedsWork && !frames.FallsShort(e.m.AvgFPS, e.Aim()) {
		if i := slices.IndexFunc(all, func(ep episode) bool { return len(ep.means) > 0 }); i >= 0 {
			text = ", but " + map[summary.EpisodeKind]string{
				summary.FreezeEpisode: "it freezes", summary.SlowEpisode: "it is slow at times", summary.HitchesEpisode: "it stutters",
				summary.UnevenEpisode: "its frames are uneven", summary.LeakEpisode: "its memory keeps rising",
			}[all[i].Kind]
		}
	}
	lengthS := e.m.ElapsedMs() / 1000
	if e.timed {
		lengthS = max(lengthS, maybe.Value(e.DurationS))
	}
	switch {
	case lostS >= 0.05 && lengthS < 120:
		return text + fmt.Sprintf(", with %.1f of %.*f s lost", lostS, maybe.If(lengthS < 10, 1), lengthS)
	case lostS >= 0.05:
		return text + fmt.Sprintf(", with %.1f s of %s lost", lostS, words.Lasting(lengthS))
	case len(e.Missing)+len(e.Exits) > 0:
		return text + " while it drew, which was not all the time"
	}
	return text
}

// play is empty for a run within the first minute, which Google Play does not count.
func (e *Evidence) play() string {
	if e.m.ElapsedMs() <= units.Millis(time.Minute+time.Second) {
		return ""
	}
	return fmt.Sprintf("It is %s Google Play's limit for slow sessions.", maybe.Either(e.m.SlowSession20FPS, "over", "within"))
}
