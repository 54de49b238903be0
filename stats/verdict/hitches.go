package verdict

import (
	"fmt"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

const (
	// UnevenPercent is the share of frames that must change their length for a run to be uneven.
	UnevenPercent = 5
	// spikeTimeAllowed is the share of a run that may go to spikes before they are stutter: 5 ms of each second.
	spikeTimeAllowed = 0.005
)

func reachesPercent(part, whole, percent int) bool { return 100*part >= percent*whole }

func (j *judge) stutters() bool {
	var spikeTime time.Duration
	for _, group := range j.Hitches.Groups {
		spikeTime += group.SpikeTime
	}
	counted := j.metrics.Frames
	manyHitches := counted >= enoughFrames && reachesPercent(j.Hitches.StandingOut, counted, frames.StutterPercent)
	return manyHitches || spikeTime.Seconds() >= spikeTimeAllowed*j.elapsed.Seconds()
}

// isUneven counts hitches as changes of length too, unless they amount to stutter.
func (j *judge) isUneven(groups []cause.HitchGroup, stutters bool) bool {
	if stutters && !j.InOrder {
		return false // a histogram cannot show both
	}
	changes := j.Hitches.Uneven.Count
	if !stutters {
		for _, group := range groups {
			changes += group.Count
		}
	}
	return j.metrics.Rated() && reachesPercent(changes, j.metrics.Frames, UnevenPercent)
}

// hitches has an episode for each cause, and one for uneven frames. Small hitches of no known cause are part of the latter.
func (j *judge) hitches() (out episodes) {
	groups := coll.Without(j.Hitches.Groups, func(g cause.HitchGroup) bool { return g.Frozen })
	stutters := j.stutters()
	isUneven := j.isUneven(groups, stutters)
	uneven := j.Hitches.Uneven
	for _, group := range groups {
		smallAndUnexplained := group.Worst.Cause == cause.Unknown && group.Spikes == 0
		if isUneven && !stutters && smallAndUnexplained {
			uneven = withHitches(uneven, group)
			continue
		}
		e := j.groupEpisode(group, summary.HitchesEpisode, "hitch")
		e.noticeable = group.Spikes > 0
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

func withHitches(uneven cause.UnevenFrames, group cause.HitchGroup) cause.UnevenFrames {
	if uneven.Count == 0 {
		uneven.Span = group.Span
	}
	uneven.Count += group.Count
	uneven.Lost += group.Lost
	return uneven
}

func (j *judge) unevenEpisode(uneven cause.UnevenFrames) episode {
	e := episode{
		diagnoses: []summary.Diagnosis{Uneven},
		Episode:   summary.Episode{Kind: summary.UnevenEpisode, Count: uneven.Count, Brief: "uneven frames"},
	}
	if uneven.Lost > 0 {
		e.setLost(uneven.Lost)
	}
	const noOrder = "; this file does not say in what order."
	switch {
	case j.InOrder:
		share := units.Percent(uneven.Count, j.metrics.Frames)
		e.Text = fmt.Sprintf("Frames keep changing their length: %.0f%% take longer than the one before.", share)
		j.place(&e, uneven.Span)
	case uneven.Long > 0:
		e.Text = fmt.Sprintf("Many frames take %.0f ms and many %.0f", units.Millis(uneven.Short), units.Millis(uneven.Long)) + noOrder
	default:
		e.Text = "Frames differ in length" + noOrder
	}
	return e
}

// groupEpisode tells of hitches or frozen frames with one cause, by the worst of them.
func (j *judge) groupEpisode(group cause.HitchGroup, kind summary.EpisodeKind, noun string) episode {
	worst := group.Worst
	what, brief := j.describeGroup(group, noun)
	advice := worst.Advice()
	switch {
	case worst.Cause != cause.Unknown || worst.Screenshot:
		brief += ": " + worst.Brief()
	case j.MayRest && frames.MayBeSpike(worst.Length()):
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
	if worst.Cause != cause.Unknown {
		e.Thread = worst.Thread
	}
	if !group.SomeUntimed {
		j.place(&e, group.Span)
	}
	return e
}

// describeGroup says how many there were and how long, in a sentence and in a few words.
func (j *judge) describeGroup(group cause.HitchGroup, noun string) (sentence, brief string) {
	length := j.worstLength(group)
	if group.Count == 1 {
		return fmt.Sprintf("A %s of %s.", noun, length), length + " " + noun
	}
	brief = words.Plural(group.Count, noun)
	sentence = brief + ", the longest of " + length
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
