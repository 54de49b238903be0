package explain

import (
	"sort"
	"time"

	"frametop/stats/cause"
	"frametop/stats/engine"
	"frametop/stats/frames"
	"frametop/stats/sample"
)

// LookAhead is how far beyond a hitch the rules for its cause may look. A live run judges a hitch for good once that time has passed.
const LookAhead = 4 * time.Second

// A hitchRule returns false if it has nothing to say of a hitch, which then goes to the next rule.
// Any finding ends the search, also one whose cause is unknown.
type hitchRule func(*Inputs, LongFrame) (cause.Finding, bool)

// hitchRules are tried in order. The last takes every hitch that is left.
var hitchRules = []hitchRule{
	(*Inputs).byHandoff,
	// A new rule belongs here: bySteps takes nearly every hitch of a phone that gives timestamps.
	(*Inputs).bySteps,
	(*Inputs).tooShortForReadings,
	(*Inputs).byPollFence,
	(*Inputs).byReadings,
}

// Explain finds the cause of a hitch.
func (in *Inputs) Explain(f LongFrame) cause.Finding {
	for _, rule := range hitchRules {
		if found, applies := rule(in, f); applies {
			return in.withLoggedWork(found, f)
		}
	}
	return unknown(cause.ThreadsNotRead)
}

func unknown(why cause.Witness) cause.Finding {
	return cause.Finding{Cause: cause.Unknown, Witness: why}
}

// lead names a thread that may be the cause.
func lead(why cause.Witness, thread string) cause.Finding {
	return cause.Finding{Cause: cause.Unknown, Witness: why, Thread: thread}
}

// tooShortForReadings stops all but spikes. The rules after it go by readings of a whole second, in which a shorter hitch is lost.
func (*Inputs) tooShortForReadings(f LongFrame) (cause.Finding, bool) {
	return unknown(cause.TooShortToRead), !frames.IsSpike(f.Length, f.Pace)
}

// withLoggedWork adds what the game logged during a hitch, if that fits. It may give a cause to a hitch that had none.
func (in *Inputs) withLoggedWork(found cause.Finding, f LongFrame) cause.Finding {
	if found.Cause == cause.GPU || found.Cause == cause.Starved {
		return found
	}
	work := in.Log.mainWorkDuring(f)
	if work.Kind.Words().What == "" || !workFits(work.Time, found.Cause, f) {
		return found
	}
	if found.Cause == cause.Unknown {
		found = cause.Finding{Cause: cause.Busy, Witness: cause.OnlyLoggedWork, Threads: found.Threads}
	}
	work.Time = min(work.Time, f.Length)
	found.Logged = new(work)
	found.Work = work.Kind
	return found
}

// workFits reports whether logged work took about as long as a frame was late. Work without a time needs a busy thread as well.
func workFits(took time.Duration, found cause.Cause, f LongFrame) bool {
	if took == 0 {
		return found == cause.Busy
	}
	const slack = 100 * time.Millisecond
	longEnough := took >= f.lateness()/2
	ranInBackground := took > 2*f.Length+slack
	return longEnough && !ranInBackground
}

// mainWorkDuring sums up the kind of work that took longest while a frame was made. It is the zero value if none was logged.
func (l Log) mainWorkDuring(f LongFrame) cause.LoggedWork {
	const logLag = 3 // refreshes by which a line may come after the frame: it is written when the work ends
	from, to := f.workTime().From, f.To+logLag*f.Period
	type tally struct {
		lines   int
		time    time.Duration
		longest sample.Work
	}
	byKind := map[engine.WorkKind]tally{}
	var main engine.WorkKind
	first := sort.Search(len(l.works), func(i int) bool { return l.works[i].End >= from })
	for _, w := range l.works[first:] {
		if w.End > to {
			break
		}
		sum := byKind[w.Kind]
		sum.lines++
		sum.time += w.Length
		if w.Length >= sum.longest.Length {
			sum.longest = w
		}
		byKind[w.Kind] = sum
		if sum.time >= byKind[main].time {
			main = w.Kind
		}
	}
	sum := byKind[main]
	return cause.LoggedWork{Kind: main, Name: sum.longest.Name, Lines: sum.lines, Time: sum.time}
}
