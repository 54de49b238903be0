package explain

import (
	"math"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/coll"
	"frametop/stats/internal/span"
	"frametop/stats/threads"
	"frametop/stats/units"
)

// byReadings explains a spike by setting the readings that hold it against quiet readings beside them. It takes every spike.
func (in *Inputs) byReadings(f LongFrame) (cause.Finding, bool) {
	around := in.readingsAround(f.Span)
	if len(around.during) == 0 {
		return unknown(cause.ThreadsNotRead), true
	}
	if len(around.quiet) == 0 {
		return unknown(cause.NoQuietReading), true
	}
	lengthMs := units.Millis(f.Length)
	sum := in.Frames(around.during[0].from, around.during[len(around.during)-1].to)
	c := newComparison(around, sum, lengthMs)

	roles := in.Log.roles.at(f.Middle())
	var surest, likeliest excess
	for _, t := range threadsIn(c.during) {
		// A thread that is always this busy, whether or not frames come, is not what changed.
		ranMs := func(r *reading) float64 { return r.ranMs(t.tid) }
		if t.standing(roles) != threads.InFrames && c.overUsual(ranMs) < lengthMs/6 {
			continue
		}
		e := c.excessOf(t)
		if isYoung(c.during, t.tid) { // the quiet readings may be from before it was born
			e.atLeastMs = 0
		}
		if e.atLeastMs > surest.atLeastMs {
			surest = e
		}
		if e.atMostMs > likeliest.atMostMs {
			likeliest = e
		}
	}

	surelyRan := surest.atLeastMs >= c.otherSpikesMs+lengthMs/2
	mayHaveRun := likeliest.atMostMs >= lengthMs/2.5
	processRan := c.overUsual(processMs) >= lengthMs/2
	switch {
	case surelyRan:
		return cause.Finding{Cause: cause.Busy, Witness: cause.RanLonger, Thread: surest.label(), Time: f.cappedExtra(surest.atLeastMs)}, true
	case mayHaveRun:
		return cause.Finding{
			Cause: cause.Unknown, Witness: cause.MayHaveRunLonger, Thread: likeliest.label(), Time: f.cappedExtra(likeliest.atMostMs),
		}, true
	case processRan:
		return unknown(cause.BusyOnNoOneThread), true
	}
	return c.waitingIfAccountedFor(f, roles, nil), true
}

func processMs(r *reading) float64 { return float64(r.cpuMs) }
func elapsedMs(r *reading) float64 { return float64(r.elapsedMs) }

// surroundings are the readings that hold a hitch, and the quiet ones nearest to them.
type surroundings struct {
	during []*reading
	quiet  []quietReading
}

// quietReading is a reading without spikes.
type quietReading struct {
	*reading
	frameMs float64 // the usual frame time during it
}

// readingsAround returns no readings if they leave out a part of the time.
func (in *Inputs) readingsAround(held span.Span) surroundings {
	const (
		leastDoubtMs, mostDoubtMs = 60, 400         // of a reading's place among the frames
		longest                   = 3 * time.Second // a longer reading says too little of one hitch
	)
	all := in.Log.readings
	first := in.Log.indexAfter(held.From)
	if first == len(all) {
		return surroundings{}
	}
	doubt := time.Duration(min(max(all[first].doubtMs, leastDoubtMs), mostDoubtMs)) * time.Millisecond
	first = in.Log.indexAfter(held.From - doubt)
	end := min(in.Log.indexAfter(held.To+doubt)+1, len(all))

	var around surroundings
	covered := held.From
	for i := first; i < end; i++ {
		if r := &all[i]; r.from <= covered && r.to-r.from <= longest {
			covered = max(covered, r.to)
			around.during = append(around.during, r)
		}
	}
	if covered < held.To {
		return surroundings{}
	}
	around.quiet = in.appendQuiet(around.quiet, first-1, -1, doubt)
	around.quiet = in.appendQuiet(around.quiet, end, +1, doubt)
	return around
}

// appendQuiet appends the first few quiet readings that it finds as it goes through the log from an index, by steps of +1 or -1.
func (in *Inputs) appendQuiet(quiet []quietReading, start, step int, doubt time.Duration) []quietReading {
	const wanted, mostTried = 2, 5
	found := 0
	for tried := range mostTried {
		i := start + tried*step
		if i < 0 || i >= len(in.Log.readings) || found == wanted {
			break
		}
		r := &in.Log.readings[i]
		own := in.Frames(r.from-doubt, r.to+doubt)
		next := in.Frames(r.to, r.to+time.Second/2) // a spike that ends here may have begun in the reading
		if own.Count > 0 && own.Spikes+next.Spikes == 0 {
			quiet = append(quiet, quietReading{reading: r, frameMs: in.Frames(r.from, r.to).UsualMs})
			found++
		}
	}
	return quiet
}

// total adds something up over the readings that hold the hitch.
func (s surroundings) total(amount func(*reading) float64) (sum float64) {
	for _, r := range s.during {
		sum += amount(r)
	}
	return sum
}

// overUsual is how much more there was of something during the hitch than the fullest quiet reading has in as long a time.
func (s surroundings) overUsual(amount func(*reading) float64) float64 {
	var usualRate float64
	for _, q := range s.quiet {
		usualRate = max(usualRate, amount(q.reading)/float64(q.elapsedMs))
	}
	return s.total(amount) - usualRate*s.total(elapsedMs)
}

// threadsIn lists each thread of some readings once.
func threadsIn(readings []*reading) []*thread {
	var all []*thread
	for _, r := range readings {
		for _, u := range r.threads {
			if !slices.ContainsFunc(all, func(t *thread) bool { return t.tid == u.tid }) {
				all = append(all, u.thread)
			}
		}
	}
	return all
}

// isYoung reports whether a thread began within some readings, or shortly before.
func isYoung(readings []*reading, tid int32) bool {
	return slices.ContainsFunc(readings, func(r *reading) bool {
		u, _ := r.find(tid)
		return u.young
	})
}

// comparison sets the readings that hold a spike against the quiet ones of the same scene.
type comparison struct {
	surroundings
	elapsedMs     float64 // of the readings that hold the spike
	otherSpikesMs float64 // in that time
	frames        float64 // that came in that time, the spike among them
}

// newComparison takes the sum of the frames in the readings that hold a spike, and the spike's length.
func newComparison(around surroundings, sum FrameSum, lengthMs float64) comparison {
	const sameScene = 0.1 // a quiet reading whose frame time is further off is of another scene
	c := comparison{surroundings: around, elapsedMs: around.total(elapsedMs)}
	if sum.Spikes > 1 {
		c.otherSpikesMs = max(0, sum.SpikeMs-lengthMs)
	}
	frameMs := around.quiet[0].frameMs
	if ordinary := sum.Count - sum.Spikes; ordinary >= FewestForRate {
		frameMs = (sum.Ms - sum.SpikeMs) / ordinary
	}
	alike := coll.Without(around.quiet, func(q quietReading) bool { return math.Abs(q.frameMs-frameMs) > sameScene*frameMs })
	if len(alike) > 0 {
		c.quiet = alike
	}
	// The count comes from the phone's own clock, so that it does not depend on where the readings were placed.
	c.frames = 1 + max(0, c.elapsedMs-lengthMs-c.otherSpikesMs)/frameMs
	return c
}

// excess is how much longer than usual a thread ran. What is usual is known only within bounds.
type excess struct {
	*thread
	atLeastMs, atMostMs float64
}

// excessOf goes by what the thread takes for a frame in the quiet readings.
func (c comparison) excessOf(t *thread) excess {
	ranMs := c.total(func(r *reading) float64 { return r.ranMs(t.tid) })
	var mostPerFrame float64
	leastPerFrame := math.Inf(1)
	for _, q := range c.quiet {
		perFrame := q.shareOf(t.tid) * q.frameMs
		mostPerFrame = max(mostPerFrame, perFrame)
		leastPerFrame = min(leastPerFrame, perFrame)
	}
	return excess{thread: t, atLeastMs: ranMs - mostPerFrame*c.frames, atMostMs: ranMs - leastPerFrame*c.frames}
}
