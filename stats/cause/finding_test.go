package cause

import (
	"slices"
	"testing"
	"time"

	"frametop/stats/engine"
	"frametop/stats/maybe"
)

const ms = time.Millisecond

func TestTheWordsOfEachWitness(t *testing.T) {
	calls := Place{Stack: []string{"Sort", "Update"}, Lead: "Sort ‹ Update", Sampled: true}
	slice := Place{Stack: []string{"Load"}, Lead: "Load"}
	states := ThreadStates{Running: 9 * ms, Ready: 8 * ms, Asleep: 7 * ms}
	cases := map[Witness]struct {
		Finding
		want string
	}{
		GPUTook:              {Finding{Cause: GPU}, "the GPU took about 40 ms to finish it."},
		RanLonger:            {Finding{Cause: Busy}, "A ran 40 ms longer than usual."},
		RanWhileOtherSlept:   {Finding{Cause: Busy, Other: "B"}, "A ran 40 ms longer than usual while B slept."},
		MayHaveRunLonger:     {Finding{Cause: Unknown}, "A ran up to 40 ms longer than usual, which is not clear enough."},
		WaitedForCore:        {Finding{Cause: Starved}, "A waited 40 ms for a core."},
		FaultsRose:           {Finding{Cause: Waiting, Count: 25}, "it waited for storage or swap: major faults rose by 25, and no thread stood out."},
		NoThreadBusy:         {Finding{Cause: Waiting}, "no thread stood out, so it waited for a lock, storage or the system."},
		OnlyLoggedWork:       {Finding{Cause: Busy, Logged: &LoggedWork{Kind: engine.LevelLoad, Time: 90 * ms}}, "The game logged a level load of 90 ms."},
		TooShortToRead:       {Finding{Cause: Unknown}, "it is too short for readings of a second."},
		ThreadsNotRead:       {Finding{Cause: Unknown}, "the game's threads were not read then."},
		NoQuietReading:       {Finding{Cause: Unknown}, "there is no quiet second beside it to compare the threads with."},
		SpikesShareFence:     {Finding{Cause: Unknown}, "a frame waited long for the GPU, but there were several hitches at the time."},
		BusyOnNoOneThread:    {Finding{Cause: Unknown}, "the game ran more than usual, but on several threads or on one that has ended."},
		ReadyInTime:          {Finding{Cause: Unknown}, "the game had it ready about in time, and it was shown late."},
		TimesUnclear:         {Finding{Cause: Unknown}, "the threads' times are not clear enough."},
		OtherThreadsUnclear:  {Finding{Cause: Unknown}, "the threads that make frames slept, and the others cannot be told."},
		BusyAsEver:           {Finding{Cause: Unknown}, "A was busy, but no more than at other times."},
		MayHaveWaitedForCore: {Finding{Cause: Unknown}, "A waited for a core within that second."},
		BusyInSameSecond:     {Finding{Cause: Unknown, Other: "B"}, "B slept, and A was busy within that second."},

		NotSearched:      {Finding{Cause: Unknown}, "the trace was not searched for this one."},
		AppOnTime:        {Finding{Cause: Unknown, JankType: "Display HAL"}, "the app was on time; Android says Display HAL."},
		Ran:              {Finding{Cause: Busy, Other: "B", Place: calls}, "A ran for 40 ms while B waited for it, mostly in Sort ‹ Update."},
		RanBySamples:     {Finding{Cause: Busy}, "A ran for about 40 ms."},
		KeptFromCore:     {Finding{Cause: Starved, Other: "B"}, "A waited 40 ms for a core, most of all behind B."},
		BlockedOnStorage: {Finding{Cause: Waiting, Place: slice}, "A was blocked for 40 ms on storage, in Load."},
		BlockedInKernel:  {Finding{Cause: Waiting}, "A was blocked for 40 ms in the kernel."},
		Slept:            {Finding{Cause: Waiting, Other: "B", Place: slice}, "A slept for 40 ms until B woke it, in Load."},
		NoStateStandsOut: {Finding{Cause: Unknown, States: states}, "A ran for 9 ms, waited 8 for a core and slept for 7."},
		InSlice:          {Finding{Cause: Busy, Place: slice}, "A spent 40 ms in Load."},
		InSliceAndIdle:   {Finding{Cause: Waiting, Place: slice}, "A spent 40 ms in Load, and hardly ran."},
		InSliceUnclear:   {Finding{Cause: Unknown, Place: slice}, "A spent 40 ms in Load, and may have been waiting there."},
		InShortSlice:     {Finding{Cause: Unknown, Place: slice}, "no one slice accounts for it; A spent 40 ms in Load."},
		FewSamples:       {Finding{Cause: Unknown, Count: 1, Place: calls}, "no one thread accounts for it; A has 1 sample in Sort ‹ Update."},
		NothingSampled:   {Finding{Cause: Unknown}, "no thread was sampled running, and none that draws has a slice then."},
		AppNotKnown:      {Finding{Cause: Unknown}, "the trace does not say which process is the app's; pass --package."},
		NothingTraced:    {Finding{Cause: Unknown}, "the trace has no slice or call stack of the app then; frametop trace --stacks samples what runs."},
	}
	for witness, c := range cases {
		c.Witness = witness
		c.Thread = "A"
		c.Time = 40 * ms
		h := c.Hitch()
		if h.Evidence != c.want {
			t.Errorf("got  %q\nwant %q", h.Evidence, c.want)
		}
		if h.TooShort != (witness == TooShortToRead) {
			t.Errorf("%q: too short is %v", h.Evidence, h.TooShort)
		}
	}
}

func TestARivalIsNamedAndNoThreadIsBlamed(t *testing.T) {
	rival := Finding{Cause: Starved, Witness: WaitedForCore, Thread: "B", Time: 28 * ms}
	h := Finding{Cause: Unknown, Witness: RanLonger, Thread: "A", Time: 30 * ms, Rival: &rival}.Hitch()
	const seen = "A ran 30 ms longer than usual, and B waited 28 ms for a core."
	if h.Why() != "Cause not known: "+seen || h.Gist() != "A lead: "+seen || h.Thread != nil || maybe.Value(h.Suspect) != "A" {
		t.Errorf("%q, %q, thread %v", h.Why(), h.Gist(), h.Thread)
	}
}

func TestASuspectIsNamedAsTheOwnerOfAStack(t *testing.T) {
	h := Finding{Cause: Unknown, Witness: InShortSlice, Thread: "A", Place: Place{Stack: []string{"Load"}}}.Hitch()
	if maybe.Value(h.Thread) != "A" || !slices.Equal(h.Stack, []string{"Load"}) {
		t.Errorf("%+v", h)
	}
}

func TestLoggedWorkFollowsWhatWasSeen(t *testing.T) {
	for logged, want := range map[LoggedWork]string{
		{Lines: 2}:                              "The game logged a shader compile.",
		{Lines: 1, Name: "Water"}:               "The game logged a shader compile, Water.",
		{Lines: 3, Name: "Water", Time: 9 * ms}: "The game logged a shader compile, Water and 2 more, of 9 ms.",
	} {
		logged.Kind = engine.ShaderCompile
		h := Finding{Cause: Busy, Witness: RanLonger, Thread: "A", Time: 30 * ms, Logged: &logged, Work: logged.Kind}.Hitch()
		if h.Why() != "Busy: A ran 30 ms longer than usual. "+want {
			t.Errorf("%q, want it to end in %q", h.Why(), want)
		}
		if h.Brief() != "shader compile" || h.Advice() != "Warm shaders up before they are needed." {
			t.Errorf("%q, %q", h.Brief(), h.Advice())
		}
	}
}

func TestAScreenshotIsSuspectedWhereNothingWasOverworked(t *testing.T) {
	for why, want := range map[Cause]string{Unknown: "screenshot?", Waiting: "screenshot?", Busy: "busy"} {
		h := Hitch{Cause: why, Screenshot: true}
		if h.Brief() != want || (h.Advice() == "") == why.HasCulprit() {
			t.Errorf("%s: %s, %q", why, h.Brief(), h.Advice())
		}
	}
}

func TestTheWordsOfASlowStretch(t *testing.T) {
	a, b := ThreadCost{Name: "A", Ms: 20.2}, ThreadCost{Name: "B", Ms: 16}
	busy := GPUReading{BusyPercent: new(98.0), FenceMs: new(50.0)}
	for want, f := range map[string]StretchFinding{
		"GPU-bound: the GPU is 98% busy.":                                     {Bound: GPU, Witness: GPUFull, GPU: busy},
		"GPU-bound: the GPU is 98% busy. A is busy for 20 ms a frame too.":    {Bound: GPU, Witness: GPUFull, GPU: busy, Thread: a},
		"GPU-bound: each frame waits 50 ms for the GPU.":                      {Bound: GPU, Witness: GPUFull, GPU: GPUReading{FenceMs: new(50.0)}},
		"CPU-bound: A needs 20 ms a frame.":                                   {Bound: CPU, Witness: ThreadFull, Thread: a},
		"CPU-bound: A needs 20 ms a frame, and B 16 ms.":                      {Bound: CPU, Witness: ThreadFull, Thread: a, Second: b},
		"CPU-bound: A needs 20 ms a frame. A also waits 8 ms for a core.":     {Bound: CPU, Witness: ThreadFull, Thread: a, CoreWaitMs: 8},
		"CPU-bound: A needs 20 ms a frame. The GPU needs 17 ms too.":          {Bound: CPU, Witness: ThreadFull, Thread: a, GPUMs: 17},
		"CPU-bound: A and B fill the frame in turn, with 20 and 16 ms.":       {Bound: CPU, Witness: ThreadsTakeTurns, Thread: a, Second: b},
		"Starved: A waits 8 ms a frame for a core, and runs for 20.":          {Bound: Starved, Witness: ThreadStarved, Thread: a, CoreWaitMs: 8},
		"Waiting: no thread needs over 21 ms a frame, nor the GPU over 3.":    {Bound: Waiting, Witness: NothingBusy, Thread: a, GPUMs: 2.1},
		"Cause not known: hitches hide what the other frames need.":           {Bound: Unknown, Witness: HiddenBySpikes},
		"Cause not known: neither the threads nor the GPU were read.":         {Bound: Unknown, Witness: NothingRead},
		"Cause not known: A is busy for 20 ms a frame; the GPU was not read.": {Bound: Unknown, Witness: NothingFull, Thread: a},
		"Cause not known: threads were not read; the GPU is 90% busy at 40% of its clock.": {
			Bound: Unknown, Witness: OnlyGPURead, GPU: GPUReading{BusyPercent: new(90.0), LowClockPercent: new(40.0)},
		},
		"Cause not known: A is always busy, but frames may not wait for it; the GPU was not read.": {
			Bound: Unknown, Witness: ThreadMaySpin, Thread: a,
		},
		"Cause not known: A and B need 20 and 16 ms a frame, too long if they take turns; the GPU was not read.": {
			Bound: Unknown, Witness: ThreadsMayTakeTurns, Thread: a, Second: b,
		},
	} {
		s := f.SlowStretch()
		if s.Why() != want {
			t.Errorf("got  %q\nwant %q", s.Why(), want)
		}
		if blamesThread := f.Bound == CPU || f.Bound == Starved; (s.Thread != nil) != blamesThread {
			t.Errorf("%q names the thread %v", want, s.Thread)
		}
	}
}

func TestHeatIsNamedAfterTheBound(t *testing.T) {
	for heat, want := range map[Heat]struct{ note, brief string }{
		NoHeat:       {brief: "GPU"},
		Throttled:    {note: " Heat holds the GPU's clock to 60%.", brief: "GPU, throttled"},
		PowerMode:    {note: " The GPU's clock is held to 60%, as by a power mode.", brief: "GPU"},
		LimitUnknown: {note: " The phone is warm, so heat may be slowing it.", brief: "GPU"},
	} {
		busy := GPUReading{BusyPercent: new(98.0)}
		s := StretchFinding{Bound: GPU, Witness: GPUFull, GPU: busy, Heat: heat, LimitPercent: 60}.SlowStretch()
		if s.Evidence != "the GPU is 98% busy."+want.note || s.Brief() != want.brief || s.MayBeHeat != (heat == LimitUnknown) {
			t.Errorf("%+v, want %+v", s, want)
		}
	}
}

func TestEachWitnessOfATraceCanBeRecorded(t *testing.T) {
	for witness := NotSearched + 1; witness <= AppNotKnown; witness++ {
		if back, known := WitnessNamed(witness.Name()); !known || back != witness {
			t.Errorf("witness %d has the name %q", witness, witness.Name())
		}
	}
}
