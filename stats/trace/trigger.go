package trace

import (
	"fmt"
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/units"
	"frametop/stats/verdict"
)

// trigger is the frame that stopped a trace, as the live run beside the trace saw it.
type trigger struct {
	length    time.Duration
	tolerance time.Duration // of that length
	at        time.Duration // within triggerDoubt
}

const triggerDoubt = 2 * time.Second

func (l *followed) trigger() trigger {
	const (
		leastTolerance = 2 * time.Millisecond
		ofAPoll        = 300 * time.Millisecond
	)
	t := trigger{length: l.Capture.Trigger, at: l.end - l.Capture.TriggerAgo}
	// Without timestamps the live run knows only the frame's bucket. For the last bucket it knows only the poll.
	if bucket := frames.BucketOf(t.length); bucket == frames.OpenBucket {
		t.tolerance = ofAPoll
	} else {
		shortest, longest := bucket.Range()
		t.tolerance = max(longest-shortest, leastTolerance)
	}
	return t
}

// includeTrigger sees to it that the frame which stopped the trace is among the frames, or that the report says why not.
func (l *followed) includeTrigger() {
	if l.Capture.Trigger == 0 {
		return
	}
	t := l.trigger()
	shortest := t.length - t.tolerance
	wasRest := false
	for i := 1; i < len(l.presented); i++ {
		fits := l.interval(i).Length() >= shortest && l.presented[i].at > t.at-triggerDoubt
		if !fits || l.inHole(i) {
			continue
		}
		if l.frameTime(i) >= shortest {
			return
		}
		wasRest = true
	}
	if wasRest {
		l.warn("The trace shows that frame to be a rest: the app sat idle. " + verdict.RestAdvice)
		return
	}
	if first, last, found := l.findInPieces(t); found {
		l.presented = slices.Delete(l.presented, first+1, last)
		l.warn("Other layers drew during that frame, so its place in the trace is an estimate, and other hitches may be hidden.")
		return
	}
	l.failWithoutTrigger()
}

// findInPieces looks for two presentations that are as far apart as the trigger is long.
// Where the display's frames stand in for the app's, another layer that drew meanwhile cuts the trigger into pieces.
func (l *followed) findInPieces(t trigger) (first, last int, found bool) {
	const lengthWeight = 1000 // a millisecond of length counts as much as a second of place
	if l.ownFrames {
		return 0, 0, false
	}
	var leastCost time.Duration
	for i := 1; i < len(l.presented); i++ {
		end := l.presented[i].at
		misplaced := (end - t.at).Abs()
		if misplaced > triggerDoubt {
			continue
		}
		for j := i - 1; j >= 0 && end-l.presented[j].at <= t.length+t.tolerance; j-- {
			lengthError := (end - l.presented[j].at - t.length).Abs()
			// The likeliest place has the fewest pieces, and then is nearest in time and length.
			cost := time.Duration(i-j)*triggerDoubt + misplaced + lengthWeight*lengthError
			if lengthError <= t.tolerance && (!found || cost < leastCost) {
				first, last = j, i
				leastCost = cost
				found = true
			}
		}
	}
	return first, last, found
}

func (l *followed) failWithoutTrigger() {
	l.fail(fmt.Sprintf("the frame of %.0f ms that stopped the trace is not in it", units.Millis(l.Capture.Trigger)))
}
