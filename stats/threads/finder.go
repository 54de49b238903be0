package threads

import "frametop/stats/engine"

// FewestFPS is the rate below which an interval is a freeze, in which no thread shows its role.
const FewestFPS = 3

// Finder learns the roles as a run goes on. The zero value is at the start, and a copy goes on by itself.
type Finder struct {
	roles Roles
	// settled is the evidence without that of a change which is still under way.
	settled evidence
	// before is the latest interval at the rate that the game last kept, and beforeFPS is that rate when it began.
	before      Interval
	beforeFPS   float64
	previousFPS float64
}

// Roles are those of the latest interval.
func (f *Finder) Roles() Roles { return f.roles }

// Observe takes the next interval, and keeps its Threads.
func (f *Finder) Observe(now Interval) {
	if now.FPS >= FewestFPS {
		f.learn(&now)
	}
	if isFirstGuess := f.beforeFPS == 0; isFirstGuess || now.FPS >= FewestFPS {
		f.choose(&now)
	}
}

// learn counts each change of the rate once, however long it lasts. A hitch is such a change too.
func (f *Finder) learn(now *Interval) {
	const sameRate, otherRate = 0.05, 0.15
	keepsNewRate := isNear(now.FPS, f.previousFPS, sameRate)
	f.previousFPS = now.FPS
	switch {
	case f.beforeFPS == 0:
		f.settle(now)
	case isNear(now.FPS, f.beforeFPS, sameRate):
		f.settled = f.roles.evidence
		f.before = *now
	case !isNear(now.FPS, f.beforeFPS, otherRate):
		f.roles.evidence = f.settled.after(changeBetween(&f.before, now))
		if keepsNewRate {
			f.settle(now)
		}
	}
	f.settled = f.settled.withoutOutdated(now).withSpinners(now)
	f.roles.evidence = f.roles.evidence.withoutOutdated(now).withSpinners(now)
}

func (f *Finder) settle(now *Interval) {
	f.settled = f.roles.evidence
	f.before = *now
	f.beforeFPS = now.FPS
}

// choose picks the main and the render thread. It keeps them if no thread fits.
func (f *Finder) choose(now *Interval) {
	main := f.likeliest(now, f.roles.Main, func(u Use) bool { return !u.Hint.Renders })
	namedAsMain := main.Hint.RunsGame()
	render := f.likeliest(now, f.roles.Render, func(u Use) bool {
		// Some engines do all on one thread, so beside a main thread of a known engine a second one needs a reason.
		hasReason := !namedAsMain || u.Hint.Renders || f.roles.SeenInFrames(u.TID)
		return u.TID != main.TID && hasReason
	})
	if main.TID == 0 || render.Hint.RunsGame() && !namedAsMain {
		main, render = render, main
	}
	if main.TID == 0 {
		return
	}
	keepsRender := render.TID == 0 && main.TID == f.roles.Main
	f.roles.Main = main.TID
	if !keepsRender {
		f.roles.Render = render.TID
	}
}

// likeliest is the zero value if no thread fits. The thread that has the role now keeps it, unless another is twice as likely.
func (f *Finder) likeliest(now *Interval, holder int32, fits func(Use) bool) (best Use) {
	var bestWeight float64
	for _, u := range now.Threads {
		weight := f.weightOf(now, u)
		if u.TID == holder {
			weight *= 2
		}
		if weight > bestWeight && fits(u) {
			best = u
			bestWeight = weight
		}
	}
	return best
}

// weightOf is how likely a thread is to be one of the two. It is 0 for a thread that cannot be.
func (f *Finder) weightOf(now *Interval, u Use) float64 {
	const seenInFrames, seenUnmoved = 4, 0.3
	standing := f.roles.Standing(u.TID, u.Hint)
	// A busy thread that hardly wakes is at one long job, unless it is known to make frames, and is in a hitch.
	isIdleOrApart := u.Share < hardlyRuns || !now.mayWakeEachFrame(u) && standing != InFrames
	isOneOfSeveralSpinners := u.Share >= NeverSleeps && now.count(NeverSleeps) > 1
	namedAsAnother := u.Hint.Worker || u.Hint.Background
	needsEvidence := isOneOfSeveralSpinners || namedAsAnother
	if standing == Bystander || isIdleOrApart || needsEvidence && standing != InFrames {
		return 0
	}
	weight := u.Share
	if standing == InFrames {
		weight *= weightOfName(u.Hint)
	}
	switch {
	case f.roles.SeenInFrames(u.TID):
		return weight * seenInFrames
	case f.roles.SeenUnmoved(u.TID):
		return weight * seenUnmoved
	}
	return weight
}

// weightOfName lets a thread with an engine's name win a tie, but not against one that does many times its work.
func weightOfName(hint engine.Hint) float64 {
	switch {
	case hint.MakesGameFrames():
		return 20
	case hint.MakesFrames: // a game has the UI toolkit's threads too
		return 3
	case hint.Worker || hint.Background:
		return 0.25
	}
	return 1
}
