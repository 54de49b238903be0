package cost

import (
	"slices"

	"frametop/stats/maybe"
	"frametop/stats/units"
)

// Need is what one part needs for a frame during some time.
type Need struct {
	Part   Part
	Thread string
	Ms     float64
	// Uncounted says that Ms means nothing, and only the doubts do.
	Uncounted bool
}

// Sum adds up the costs of several times. The zero value is empty.
type Sum struct {
	frames float64
	parts  [len(Parts)]partSum
}

// partSum has totals in ms, over all of its frames.
type partSum struct {
	frames, ms   float64
	below, above [len(Reasons)]float64 // how far each reason's range reaches from ms
	threads      []threadTime

	uncountedFrames float64
}

type threadTime struct {
	name string
	ms   float64
}

// AddFrames counts frames, whose needs are then given to Add.
func (s *Sum) AddFrames(frames float64) { s.frames += frames }

// Add takes what a part needs for each of a number of frames. The doubts' Part is not used.
func (s *Sum) Add(frames float64, need Need, doubts ...Doubt) {
	p := &s.parts[slices.Index(Parts[:], need.Part)]
	if need.Uncounted {
		p.uncountedFrames += frames
	} else {
		p.frames += frames
		p.ms += frames * need.Ms
		p.addThread(need.Thread, frames*need.Ms)
	}
	for _, d := range doubts {
		if why := slices.Index(Reasons[:], d.Why); why >= 0 {
			p.below[why] += frames * (need.Ms - d.LeastMs)
			p.above[why] += frames * (d.MostMs - need.Ms)
		}
	}
}

func (p *partSum) addThread(name string, ms float64) {
	i := slices.IndexFunc(p.threads, func(t threadTime) bool { return t.name == name })
	if i < 0 {
		i = len(p.threads)
		p.threads = append(p.threads, threadTime{name: name})
	}
	p.threads[i].ms += ms
}

// busiestThread had the part for most of its time.
func (p *partSum) busiestThread() (busiest threadTime) {
	for _, t := range p.threads {
		if t.ms > busiest.ms {
			busiest = t
		}
	}
	return busiest
}

// Frame gives the means, or nil if no part was measured.
func (s *Sum) Frame(targetFPS float64) *Frame {
	f := &Frame{Frames: units.Round(s.frames, 0), Doubts: []Doubt{}}
	for i, part := range Parts {
		// A counter that is read for most of the time stands for the rest.
		switch p := &s.parts[i]; {
		case p.uncountedFrames > p.frames:
			f.Doubts = append(f.Doubts, p.doubt(part, NoCounter, 0, p.uncountedFrames))
		case p.frames > 0:
			f.setPart(part, p)
		}
	}
	if _, anyMeasured := f.Largest(); !anyMeasured {
		return nil
	}
	return f.Against(targetFPS)
}

func (f *Frame) setPart(part Part, p *partSum) {
	const slight = 0.02 // of the time: a narrower range is no doubt
	meanMs := p.ms / p.frames
	if anyThreadHadIt := meanMs > 0; anyThreadHadIt || part == GPU {
		ms, thread := f.fields(part)
		*ms = new(units.Round(meanMs, 2))
		*thread = maybe.Of(p.busiestThread().name)
	}
	for _, why := range Reasons {
		if d := p.doubt(part, why, meanMs, p.frames); why != NoCounter && d.MostMs-d.LeastMs > slight*meanMs {
			f.Doubts = append(f.Doubts, d)
		}
	}
}

func (p *partSum) doubt(part Part, why Why, meanMs, frames float64) Doubt {
	i := slices.Index(Reasons[:], why)
	return Doubt{
		Part:    part,
		Why:     why,
		LeastMs: units.Round(max(meanMs-p.below[i]/frames, 0), 2),
		MostMs:  units.Round(meanMs+p.above[i]/frames, 2),
	}
}

// Pool gives the cost of two times together, against the first one's target. Either may be nil.
func Pool(a, b *Frame) *Frame {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	var sum Sum
	sum.addFrame(a)
	sum.addFrame(b)
	return sum.Frame(a.TargetFPS)
}

func (s *Sum) addFrame(f *Frame) {
	s.AddFrames(f.Frames)
	for _, part := range Parts {
		doubts := slices.DeleteFunc(slices.Clone(f.Doubts), func(d Doubt) bool { return d.Part != part })
		ms, thread := f.fields(part)
		threadsWereRead := part != GPU && f.MainMs != nil
		if *ms != nil || threadsWereRead || len(doubts) > 0 {
			need := Need{Part: part, Thread: maybe.Value(*thread), Ms: maybe.Value(*ms), Uncounted: *ms == nil && part == GPU}
			s.Add(f.Frames, need, doubts...)
		}
	}
}
