package threads

// FewestFPS is the rate below which an interval is a freeze, in which no thread shows its role.
const FewestFPS = 3

// Finder learns the roles as a run goes on. The zero value is at the start, and a copy goes on by itself.
type Finder struct {
	roles Roles
	// baseline is the latest interval at the rate that the game last kept, and baselineFPS is that rate when it began.
	baseline    Interval
	baselineFPS float64
	// atBaseline is the evidence without that of a change which is still under way.
	atBaseline evidence
	lastFPS    float64 // of the previous interval
}

// Roles are those of the latest interval.
func (f *Finder) Roles() Roles { return f.roles }

// Observe takes the next interval, and keeps its Threads.
func (f *Finder) Observe(now Interval) {
	hasRate := now.FPS >= FewestFPS
	if hasRate {
		f.learn(&now)
	}
	if isFirstGuess := f.baselineFPS == 0; isFirstGuess || hasRate {
		f.choose(&now)
	}
}

// learn counts each change of the rate once, however long it takes: 60, 40, 30, 30 counts as one from 60 to 30. A hitch is a change too.
func (f *Finder) learn(now *Interval) {
	// Between these two, a change is real, but too small to tell one kind of thread from the other.
	const sameRate, otherRate = 0.05, 0.15
	keepsNewRate := isNear(now.FPS, f.lastFPS, sameRate)
	f.lastFPS = now.FPS
	switch {
	case f.baselineFPS == 0:
		f.setBaseline(now)
	case isNear(now.FPS, f.baselineFPS, sameRate):
		f.roles.evidence = f.roles.evidence.withoutRefuted(&f.baseline, now, f.roles.Main)
		f.atBaseline = f.roles.evidence
		f.baseline = *now
	case !isNear(now.FPS, f.baselineFPS, otherRate):
		f.roles.evidence = f.atBaseline.after(changeBetween(&f.baseline, now))
		if keepsNewRate {
			f.setBaseline(now)
		}
	}
	f.atBaseline = f.atBaseline.withoutOutdated(now).withSpinners(now)
	f.roles.evidence = f.roles.evidence.withoutOutdated(now).withSpinners(now)
}

func (f *Finder) setBaseline(now *Interval) {
	f.atBaseline = f.roles.evidence
	f.baseline = *now
	f.baselineFPS = now.FPS
}
