package layer

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// How long the automatic choice waits, so that it moves on without flapping.
const (
	promoteAfter  = time.Second      // a likelier kind of layer has drawn steadily
	abandonAfter  = 3 * time.Second  // the followed layer has been silent
	takeOverAfter = 10 * time.Second // an equal has drawn steadily, though it has fewer frames so far
	// A SurfaceView with fewer frames than this is no likelier to be the game than a window.
	minGameFrames = 10
)

// follower chooses the layer to report on. It holds surfaces rather than layers, since regrouping can change a surface's layer.
type follower struct {
	filter sample.Filter
	chosen *surface
	pinned bool // the user made the choice
	// beforePin is the automatic choice that the user left, and is likely to return to.
	beforePin *surface
	// challenger may take over soon.
	challenger *surface
	// choices are the automatic choices since the last reset, in order.
	choices []choice

	chosenAt time.Duration
	standing focusStanding
	// rival is another app's surface that draws, and that makes the focus worth reading.
	rival *surface
	// waiting is kept out by a reading of the focus from before it began to draw.
	waiting *surface
	// leftGame is the last choice that another has replaced, and that may have been the game.
	leftGame *surface
}

type choice struct {
	*surface
	at time.Duration
}

func (f *follower) choose(s *surface, now time.Duration) {
	if f.chosen != nil && f.chosen != s {
		f.giveWay(s)
	}
	if f.chosen == nil || f.chosen.Package != s.Package {
		f.standing = focusUnknown
	}
	f.chosen = s
	f.chosenAt = now
	f.choices = append(f.choices, choice{surface: s, at: now})
}

// pin follows the user's choice. nil returns to the automatic one.
func (f *follower) pin(s *surface) {
	if !f.pinned && f.chosen != nil {
		// A less likely kind of layer, such as a menu, must not replace the game here.
		if f.beforePin == nil || f.chosen.Kind.Rank() >= f.beforePin.Kind.Rank() {
			f.beforePin = f.chosen
		}
	}
	f.pinned = s != nil
	if f.pinned {
		f.chosen = s
		f.standing = focusUnknown
		f.challenger = nil
		f.waiting = nil
		f.choices = nil
	}
}

// forget drops the earlier choices at a reset. A game that gave way to another app during
// the warm-up is remembered: it may have died, and the other app must not pass for it.
func (f *follower) forget(warmup bool) {
	f.choices = slices.DeleteFunc(f.choices, func(c choice) bool {
		keep := warmup && c.Kind == sample.SurfaceView && c.Package != f.chosen.Package
		return !keep
	})
	for i := range f.choices {
		f.choices[i].at = 0
	}
	if f.chosen != nil && !f.pinned {
		f.choices = append(f.choices, choice{surface: f.chosen})
	}
}

// handover describes the first layer that was followed before the present one, and was as likely to be the game.
func (f *follower) handover() *summary.Handover {
	taken := slices.IndexFunc(f.choices, func(c choice) bool { return c.layer == f.layer() })
	for _, c := range f.choices[:max(taken, 0)] {
		if c.layer.everFrames() >= minGameFrames && c.Kind.Rank() >= f.chosen.Kind.Rank() {
			return &summary.Handover{
				AtS:      units.Seconds(f.choices[taken].at),
				From:     c.layer.newest().Name,
				OtherApp: c.Package != f.chosen.Package,
			}
		}
	}
	return nil
}

func (f *follower) layer() *chain {
	if f.chosen == nil {
		return nil
	}
	return f.chosen.layer
}

func likelihood(kind sample.LayerKind, frames int) int {
	if kind == sample.SurfaceView && frames < minGameFrames {
		return sample.Window.Rank()
	}
	return kind.Rank()
}

// compareCandidates orders layers by how likely they are to be the game.
func compareCandidates(aKind sample.LayerKind, aFrames int, bKind sample.LayerKind, bFrames int) int {
	return cmp.Or(cmp.Compare(likelihood(aKind, aFrames), likelihood(bKind, bFrames)), cmp.Compare(aFrames, bFrames))
}

// update weighs the surfaces that drew in the poll at now. newest is the last that was read of the activity in front.
func (f *follower) update(drew []*surface, now time.Duration, newest *spell) {
	f.challenger = nil
	f.rival = nil
	f.waiting = nil
	if f.pinned {
		return
	}
	if f.filter != (sample.Filter{}) { // the user has said which layer is meant, whoever has the focus
		newest = &spell{}
	}
	if f.chosen != nil {
		f.weighFocus(newest)
	}
	best := f.likeliest(drew, now, newest)
	if best == nil {
		return
	}
	if f.chosen == nil {
		f.choose(best, now)
		return
	}
	c := f.contestWith(best, now, newest.front)
	switch {
	case c.wasMistaken() && c.drawingFor >= promoteAfter:
		f.correct(best, now)
	case c.wasMistaken():
		f.challenger = best
	case c.takesOver() || c.focusHasMoved():
		f.choose(best, now)
	case c.mayTakeOverSoon():
		f.challenger = best
	}
}

// likeliest returns the surface among those that drew which has the best claim to be followed next, or nil.
func (f *follower) likeliest(drew []*surface, now time.Duration, newest *spell) (best *surface) {
	for _, s := range drew {
		if s.layer == f.layer() || !s.layer.matches(f.filter) {
			continue
		}
		if f.filter == (sample.Filter{}) {
			f.noteRival(s, now)
		}
		if f.isKeptOut(s, newest.front) {
			if s == f.rival && newest.To < s.steadySince {
				f.waiting = s
			}
			continue
		}
		if f.chosen != nil && f.contestWith(s, now, newest.front).challengerIsAdvert() {
			continue
		}
		if best == nil || compareCandidates(s.Kind, s.layer.everFrames(), best.Kind, best.layer.everFrames()) > 0 {
			best = s
		}
	}
	return best
}

// contest sets a surface that is drawing against the layer that is followed.
type contest struct {
	challenger, current             *surface
	challengerFrames, currentFrames int
	drawingFor                      time.Duration // how long the challenger has drawn without a break
	silentFor                       time.Duration // how long the followed layer has drawn nothing
	front                           front
	standing                        focusStanding // of the followed layer
}

func (f *follower) contestWith(s *surface, now time.Duration, inFront front) contest {
	current := f.layer().newest()
	return contest{
		challenger:       s,
		current:          current,
		challengerFrames: s.layer.everFrames(),
		currentFrames:    f.layer().everFrames(),
		drawingFor:       now - s.steadySince,
		silentFor:        now - current.lastFrame,
		front:            inFront,
		standing:         f.standing,
	}
}

// advantage is positive if the challenger's kind of layer is likelier to be the game, and negative if it is less likely.
func (c contest) advantage() int { return c.challenger.Kind.Rank() - c.current.Kind.Rank() }

// takesOver reports whether the challenger is to be followed from now on.
func (c contest) takesOver() bool {
	steady := c.drawingFor >= promoteAfter
	hasMoreFrames := c.challengerFrames > c.currentFrames
	abandoned := c.silentFor >= abandonAfter
	switch {
	case c.advantage() > 0:
		if c.current.Kind.Rank() <= sample.Splash.Rank() {
			return true
		}
		return c.challengerFrames >= minGameFrames && (steady || hasMoreFrames)
	case c.advantage() == 0:
		if steady && c.challengerFrames > 2*c.currentFrames {
			return true
		}
		return abandoned && (hasMoreFrames || c.drawingFor >= takeOverAfter)
	default:
		// A pause menu or another app must outdraw the game before the summary is about it.
		return abandoned && steady && hasMoreFrames && c.challenger.Kind != sample.Splash
	}
}

// mayTakeOverSoon reports whether the challenger's timestamps are worth reading already.
func (c contest) mayTakeOverSoon() bool {
	currentIsSilent := c.silentFor >= promoteAfter
	switch {
	case c.advantage() > 0:
		return true
	case c.advantage() == 0:
		return currentIsSilent || c.front.givesFocus(c.challenger) && c.front.lacksFocus(c.current)
	default:
		return currentIsSilent && c.challenger.Package == c.current.Package
	}
}

func (f follower) clone(copyOf func(*surface) *surface) follower {
	f.chosen = copyOf(f.chosen)
	f.challenger = copyOf(f.challenger)
	f.leftGame = copyOf(f.leftGame)
	f.rival = copyOf(f.rival)
	f.waiting = copyOf(f.waiting)
	f.beforePin = copyOf(f.beforePin)
	f.choices = coll.Map(f.choices, func(c choice) choice { return choice{surface: copyOf(c.surface), at: c.at} })
	return f
}
