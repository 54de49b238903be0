package threads

import "frametop/stats/engine"

// A thread's share of a core is multiplied by these, and the heaviest two are the main and the render thread.
const (
	ofHolder = 2 // so that two similar threads do not swap roles each second

	ofSeenInFrames = 4
	ofSeenUnmoved  = 0.3

	ofEngineName  = 20   // only a thread that hardly runs loses to one without such a name
	ofToolkitName = 3    // less, since a game has the UI toolkit's threads too
	ofHelperName  = 0.25 // a worker or a loader may work on each frame, but does not drive it
)

// choose picks the main and the render thread. It keeps them if no thread fits.
func (f *Finder) choose(now *Interval) {
	main := f.likeliest(now, f.roles.Main, func(u Use) bool { return !u.Hint.Renders })
	namedAsMain := main.Hint.RunsGame()
	render := f.likeliest(now, f.roles.Render, func(u Use) bool {
		// Some engines do all on one thread, so beside a main thread of a known engine a second one needs a reason.
		hasReason := !namedAsMain || u.Hint.Renders || f.roles.SeenInFrames(u.TID)
		return u.TID != main.TID && hasReason
	})
	onlyRenderFound := main.TID == 0
	rolesAreReversed := render.Hint.RunsGame() && !namedAsMain
	if onlyRenderFound || rolesAreReversed {
		main, render = render, main
	}
	if main.TID == 0 {
		return
	}
	// A render thread may have too little work in one interval to be listed.
	keepsRender := render.TID == 0 && main.TID == f.roles.Main && !f.roles.SeenUnmoved(f.roles.Render)
	f.roles.Main = main.TID
	if !keepsRender {
		f.roles.Render = render.TID
	}
}

// likeliest is the zero value if no thread fits. holder is the thread that has the role now.
func (f *Finder) likeliest(now *Interval, holder int32, fits func(Use) bool) (best Use) {
	var bestWeight float64
	for _, u := range now.Threads {
		if !fits(u) || !f.mayHaveRole(now, u) {
			continue
		}
		weight := f.weightOf(u)
		if u.TID == holder {
			weight *= ofHolder
		}
		if weight > bestWeight {
			best = u
			bestWeight = weight
		}
	}
	return best
}

func (f *Finder) mayHaveRole(now *Interval, u Use) bool {
	standing := f.roles.Standing(u.TID, u.Hint)
	if isIdle := u.Share < hardlyRuns; isIdle || standing == Bystander {
		return false
	}
	if standing == InFrames {
		return true
	}
	isAtOneLongJob := !now.mayWakeEachFrame(u)
	isOneOfSeveralSpinners := u.Share >= NeverSleeps && now.count(NeverSleeps) > 1
	return !isAtOneLongJob && !isOneOfSeveralSpinners && !isNamedAsHelper(u.Hint)
}

func isNamedAsHelper(hint engine.Hint) bool { return hint.Worker || hint.Background }

func (f *Finder) weightOf(u Use) float64 {
	weight := u.Share
	if f.roles.Standing(u.TID, u.Hint) == InFrames {
		weight *= weightOfName(u.Hint)
	}
	switch {
	case f.roles.SeenInFrames(u.TID):
		return weight * ofSeenInFrames
	case f.roles.SeenUnmoved(u.TID):
		return weight * ofSeenUnmoved
	}
	return weight
}

func weightOfName(hint engine.Hint) float64 {
	switch {
	case hint.MakesGameFrames():
		return ofEngineName
	case hint.MakesFrames:
		return ofToolkitName
	case isNamedAsHelper(hint):
		return ofHelperName
	}
	return 1
}
