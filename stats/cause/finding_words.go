package cause

import (
	"fmt"

	"frametop/stats/units"
	"frametop/stats/words"
)

// evidence is the sentence on what was seen, and another on what the game logged.
func (f Finding) evidence() string {
	if f.Witness == OnlyLoggedWork {
		return f.Logged.sentence()
	}
	text := f.clause()
	if f.Rival != nil {
		text += ", and " + f.Rival.clause()
	}
	if f.Logged != nil {
		return text + ". " + f.Logged.sentence()
	}
	return text + "."
}

// clause says what was seen, without a capital or a full stop. It has no default case, so that the linter asks for each Witness.
func (f Finding) clause() string {
	ms := units.Millis(f.Time)
	switch f.Witness {
	case GPUTook:
		return fmt.Sprintf("the GPU took about %.0f ms to finish it", ms)
	case RanLonger:
		return fmt.Sprintf("%s ran %.0f ms longer than usual", f.Thread, ms)
	case RanWhileOtherSlept:
		return fmt.Sprintf("%s ran %.0f ms longer than usual while %s slept", f.Thread, ms, f.Other)
	case MayHaveRunLonger:
		return fmt.Sprintf("%s ran up to %.0f ms longer than usual, which is not clear enough", f.Thread, ms)
	case WaitedForCore, KeptFromCore:
		return fmt.Sprintf("%s waited %.0f ms for a core", f.Thread, ms) + f.ofOther(", most of all behind %s")
	case FaultsRose:
		return fmt.Sprintf("it waited for storage or swap: major faults rose by %d, and no thread stood out", f.Count)
	case NoThreadBusy:
		return "no thread stood out, so it waited for a lock, storage or the system"
	case OnlyLoggedWork: // LoggedWork.sentence says it all.
	case TooShortToRead:
		return "it is too short for readings of a second"
	case ThreadsNotRead:
		return "the game's threads were not read then"
	case NoQuietReading:
		return "there is no quiet second beside it to compare the threads with"
	case SpikesShareFence:
		return "a frame waited long for the GPU, but there were several hitches at the time"
	case BusyOnNoOneThread:
		return "the game ran more than usual, but on several threads or on one that has ended"
	case ReadyInTime:
		return "the game had it ready about in time, and it was shown late"
	case TimesUnclear:
		return "the threads' times are not clear enough"
	case OtherThreadsUnclear:
		return "the threads that make frames slept, and the others cannot be told"
	case BusyAsEver:
		return f.Thread + " was busy, but no more than at other times"
	case MayHaveWaitedForCore:
		return f.Thread + " waited for a core within that second"
	case BusyInSameSecond:
		return fmt.Sprintf("%s slept, and %s was busy within that second", f.Other, f.Thread)

	case NotSearched:
		return "the trace was not searched for this one"
	case AppOnTime:
		return "the app was on time; Android says " + f.JankType
	case Ran:
		return fmt.Sprintf("%s ran for %.0f ms", f.Thread, ms) + f.ofOther(" while %s waited for it") + f.Place.clause()
	case RanBySamples:
		return fmt.Sprintf("%s ran for about %.0f ms", f.Thread, ms) + f.Place.clause()
	case BlockedOnStorage:
		return fmt.Sprintf("%s was blocked for %.0f ms on storage", f.Thread, ms) + f.Place.clause()
	case BlockedInKernel:
		return fmt.Sprintf("%s was blocked for %.0f ms in the kernel", f.Thread, ms) + f.Place.clause()
	case Slept:
		return fmt.Sprintf("%s slept for %.0f ms", f.Thread, ms) + f.ofOther(" until %s woke it") + f.Place.clause()
	case NoStateStandsOut:
		return fmt.Sprintf("%s ran for %.0f ms, waited %.0f for a core and slept for %.0f",
			f.Thread, units.Millis(f.States.Running), units.Millis(f.States.Ready), units.Millis(f.States.Asleep))
	case InSlice:
		return f.spentInSlice()
	case InSliceAndIdle:
		return f.spentInSlice() + ", and hardly ran"
	case InSliceUnclear:
		return f.spentInSlice() + ", and may have been waiting there"
	case InShortSlice:
		return "no one slice accounts for it; " + f.spentInSlice()
	case FewSamples:
		return fmt.Sprintf("no one thread accounts for it; %s has %s in %s", f.Thread, words.Plural(f.Count, "sample"), f.Place.Lead)
	case NothingSampled:
		return "no thread was sampled running, and none that draws has a slice then"
	case AppNotKnown:
		return "the trace does not say which process is the app's; pass --package"
	case NothingTraced:
		return "the trace has no slice or call stack of the app then; frametop trace --stacks samples what runs"
	}
	return ""
}

// ofOther puts the second thread into a format. It is empty if the finding has no second thread.
func (f Finding) ofOther(format string) string {
	if f.Other == "" {
		return ""
	}
	return fmt.Sprintf(format, f.Other)
}

func (f Finding) spentInSlice() string {
	return fmt.Sprintf("%s spent %.0f ms in %s", f.Thread, units.Millis(f.Time), f.Place.Lead)
}

func (p Place) clause() string {
	switch {
	case p.Stack == nil:
		return ""
	case p.Sampled:
		return ", mostly in " + p.Lead
	}
	return ", in " + p.Lead
}

// sentence is such as "The game logged a shader compile, Water and 2 more, of 40 ms."
func (w *LoggedWork) sentence() string {
	text := "The game logged " + w.Kind.Words().What
	if w.Name != "" {
		text += ", " + w.Name
		if w.Lines > 1 {
			text += fmt.Sprintf(" and %d more", w.Lines-1)
		}
		if w.Time > 0 {
			text += ","
		}
	}
	if w.Time > 0 {
		text += fmt.Sprintf(" of %.0f ms", units.Millis(w.Time))
	}
	return text + "."
}
