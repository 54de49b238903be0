package cause

import (
	"time"

	"frametop/stats/engine"
	"frametop/stats/maybe"
)

// Finding is what a rule found out about a hitch. Its Witness says which of the other fields are set.
type Finding struct {
	Cause   Cause
	Witness Witness
	// Thread is the one that was seen. While the cause is Unknown, it is only a suspect.
	Thread string
	Time   time.Duration
	Other  string // a second thread
	Count  int
	// Rival is a second explanation that is about as likely, so that the cause stays Unknown.
	Rival *Finding

	Logged  *LoggedWork     // what the game's log says of the time
	Work    engine.WorkKind // the kind of work that the log or the stack shows
	Threads []StateTimes    // of the main and the render thread

	// Only a trace gives the rest.
	Place    Place
	States   ThreadStates
	JankType string // Android's name for why the frame was late
}

// LoggedWork is the work of one kind that the game logged during a hitch.
type LoggedWork struct {
	Kind  engine.WorkKind
	Name  string // of the longest piece of work, if its line has one
	Lines int
	Time  time.Duration // of them all, or 0 if the lines give none
}

// Place is where in its code a thread was. The zero value is no place.
type Place struct {
	Stack   []string // calls or slices, innermost first
	Lead    string   // the few of them that tell most
	Sampled bool     // it is where most samples of the call stack were, and not a slice
}

// ThreadStates is how a thread spent a time.
type ThreadStates struct{ Running, Ready, Asleep time.Duration }

// Witness is the kind of observation that a Finding rests on. Each has its words in Finding.clause.
type Witness int

// The witnesses of a live run, and then those of a trace.
const (
	GPUTook            Witness = iota + 1 // the GPU needed Time for the frame
	RanLonger                             // Thread ran for Time longer than usual
	RanWhileOtherSlept                    // the same, while Other, which makes the frames, slept
	MayHaveRunLonger                      // Thread ran for at most Time longer than usual
	WaitedForCore                         // Thread was ready to run for Time longer than usual
	FaultsRose                            // no thread was busy, and there were Count more major page faults
	NoThreadBusy
	OnlyLoggedWork // nothing but Logged shows a cause
	TooShortToRead
	ThreadsNotRead
	NoQuietReading
	SpikesShareFence // a frame waited for the GPU, but it may have been another
	BusyOnNoOneThread
	ReadyInTime
	TimesUnclear
	OtherThreadsUnclear
	BusyAsEver           // Thread may have run throughout, but it is as busy at other times
	MayHaveWaitedForCore // Thread waited for a core in the second of the hitch
	BusyInSameSecond     // Thread was busy in the second in which Other slept, but the times do not single it out

	NotSearched
	AppOnTime        // Android puts the frame down to JankType
	Ran              // Thread ran for Time at Place. Other, if any, waited for it.
	RanBySamples     // Thread has samples worth Time, at Place
	KeptFromCore     // Thread was ready to run for Time. Other, if any, had the core for much of that.
	BlockedOnStorage // Thread was blocked for Time at Place
	BlockedInKernel  // likewise
	Slept            // Thread slept for Time at Place. Other, if any, woke it.
	NoStateStandsOut // Thread spent the time in States
	InSlice          // Thread spent Time in the slice at Place
	InSliceAndIdle   // the same, with hardly a sample
	InSliceUnclear   // the same, with samples for about half of the time
	InShortSlice     // the same, but that is too little of the hitch
	FewSamples       // Thread has Count samples at Place, which is too little of the hitch
	NothingSampled
	NothingTraced
	AppNotKnown // so none of the trace's processes was searched
)

// Hitch words the finding. The caller adds when the hitch came, and how long it was.
func (f Finding) Hitch() Hitch {
	h := Hitch{
		Cause:    f.Cause,
		Evidence: f.evidence(),
		Stack:    f.Place.Stack,
		Threads:  f.Threads,
		TooShort: f.Witness == TooShortToRead,
	}
	// A suspect is the hitch's thread only as the owner of a stack.
	if f.Cause != Unknown || f.Place.Stack != nil {
		h.Thread = maybe.Of(f.Thread)
	}
	if f.Cause == Unknown {
		h.Suspect = maybe.Of(f.Thread)
	}
	if f.Work != "" {
		h.Work = new(f.Work)
	}
	return h
}
