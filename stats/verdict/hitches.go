package verdict

import (
	"cmp"
	"fmt"
	"time"

	"frametop/stats/cause"
	"frametop/stats/frames"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

// These say when hitches are stutter.
const (
	// spikeTimeAllowed is the share of a run that may go to spikes: 5 ms of each second.
	spikeTimeAllowed = 0.005
	// hitchTimeAllowed is the share that all but the slight hitches may lose: 50 ms every 3.3 s at 60 FPS, or 100 ms every 8.3 s.
	hitchTimeAllowed = 0.01
	// leastStutter keeps one hitch in a short run from being stutter.
	leastStutter = 125 * time.Millisecond
)

// These say when the hitches that a player feels keep a run from being good.
const (
	feltTimeAllowed = 0.0025 // of the run: 100 ms every 33 s at 60 FPS
	leastFelt       = 75 * time.Millisecond
)

func reachesPercent(part, whole, percent int) bool { return 100*part >= percent*whole }

func (j *judge) reachesShare(part time.Duration, share float64) bool {
	return part.Seconds() >= share*j.elapsed.Seconds()
}

func (j *judge) stutters() bool {
	var spikeTime, lost time.Duration
	for _, group := range j.Hitches.Groups {
		if !group.Frozen {
			spikeTime += group.SpikeTime
			lost += group.Lost - group.Slight.Lost
		}
	}
	for _, dip := range j.Hitches.Dips { // or hitches could earn a better grade by coming in a row
		lost += dip.Felt.Lost
	}
	counted := j.metrics.Frames
	manyHitches := counted >= enoughFrames && reachesPercent(j.Hitches.StandingOut, counted, frames.StutterPercent)
	muchLost := lost >= leastStutter && j.reachesShare(lost, hitchTimeAllowed)
	return manyHitches || muchLost || j.reachesShare(spikeTime, spikeTimeAllowed)
}

func (j *judge) hitchesAreFelt() bool {
	return j.Hitches.Felt.Lost >= leastFelt && j.reachesShare(j.Hitches.Felt.Lost, feltTimeAllowed)
}

// hitches has an episode for each cause, and one for uneven frames.
func (j *judge) hitches() (out episodes) {
	stutters := j.stutters()
	isUneven := j.isUneven(stutters)
	uneven := j.Hitches.Uneven
	for _, group := range j.groupsByBeat() {
		if isUneven {
			uneven, group.HitchGroup = j.moveToUneven(uneven, group.HitchGroup, stutters)
		}
		if group.Count == 0 {
			continue
		}
		e := j.groupEpisode(group, summary.HitchesEpisode, "hitch")
		e.noticeable = group.Spikes > 0 || j.hitchesAreFelt() && group.Count > group.Slight.Count
		switch {
		case stutters:
			e.diagnoses = []summary.Diagnosis{Stutter}
		case isUneven && uneven.Count == 0: // these hitches are all that makes the run uneven
			e.diagnoses = []summary.Diagnosis{Uneven}
		}
		out = append(out, e)
	}
	if isUneven && uneven.Count > 0 {
		out = append(out, j.unevenEpisode(uneven))
	}
	return out
}

// groupEpisode tells of hitches or frozen frames with one cause.
func (j *judge) groupEpisode(group hitchGroup, kind summary.EpisodeKind, noun string) episode {
	worst := group.blamed
	what, brief := j.describeGroup(group, noun)
	advice := worst.Advice()
	switch {
	case worst.Cause != cause.Unknown || worst.MayBeOwnCost() || worst.Suspect != nil:
		brief += ": " + cmp.Or(worst.Innermost(), worst.Brief())
	case j.MayRest && group.Worst.Length() > restLength:
		advice = RestAdvice
	}

	e := episode{Episode: summary.Episode{
		Kind:  kind,
		Count: group.Count,
		Cause: &worst.Cause,
		Text:  sentences(what, worst.Gist(), advice),
		Brief: brief,
	}}
	e.setLost(group.Lost)
	e.unexplained = worst.Cause == cause.Unknown
	if worst.Cause != cause.Unknown {
		e.Thread = worst.Thread
	}
	if !group.SomeUntimed {
		j.place(&e, group.Span)
		e.worstAt = new(group.Worst.Span().From)
	}
	if !group.WorstUntimed {
		j.setTimes(&e, group.Longest[:min(len(group.Longest), group.Count)])
	}
	return e
}

// describeGroup says how many there were and how long, in a sentence and in a few words.
func (j *judge) describeGroup(group hitchGroup, noun string) (sentence, brief string) {
	length := j.worstLength(group.HitchGroup)
	if group.Count == 1 {
		return fmt.Sprintf("A %s of %s.", noun, length), length + " " + noun
	}
	brief = words.Plural(group.Count, noun)
	sentence = brief
	if place := group.blamed.Innermost(); place != "" {
		sentence += " in " + place
	}
	if group.beat > 0 {
		sentence += fmt.Sprintf(", one every %.1f s", group.beat.Seconds())
	}
	sentence += ", the longest of " + length
	// The episode's own time is that of its first hitch.
	worstAt := words.At(group.Worst.AtS)
	if !group.WorstUntimed && (group.SomeUntimed || worstAt != words.Clock(group.Span.From)) {
		sentence += " at " + worstAt
	}
	return sentence + ".", brief
}

// worstLength gives a range for a frame that is known only from a wide bucket.
func (j *judge) worstLength(group cause.HitchGroup) string {
	// Up to here each of timestats' buckets is 1 ms wide.
	const narrowBuckets = 34 * time.Millisecond
	length := group.Worst.Length()
	if !group.WorstUntimed || length <= narrowBuckets {
		return fmt.Sprintf("%.0f ms", group.Worst.Ms)
	}
	shown := frames.BucketOf(length).LabelTime()
	if lengthKnown := j.HitchBasis == frames.Exact || length > time.Second; lengthKnown {
		shown = max(shown, length)
	}
	return j.HitchBasis.FrameTime(units.Millis(shown), 0)
}
