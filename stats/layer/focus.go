package layer

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/sample"
)

// This file holds what activities add to the automatic choice: the focus, and adverts in the game's own package.

// activity is the one that the surface names, else the first that was in front as it drew. It may be empty.
func (s *surface) activity() sample.Activity {
	if len(s.drewUnder) == 0 {
		return s.named
	}
	return cmp.Or(s.named, s.drewUnder[0])
}

// lacksFocus reports whether the surface is known to be another app's than the one that has the focus.
func (f front) lacksFocus(s *surface) bool {
	return f.focus != "" && s.Package != "" && s.Package != f.focus.Package()
}

func (f front) givesFocus(s *surface) bool { return f.focus != "" && s.Package == f.focus.Package() }

// focusStanding is what the readings have shown of the followed layer's app since the layer was chosen.
type focusStanding int

const (
	focusUnknown focusStanding = iota
	neverFocused               // it drew while another app had the focus, and has not had that itself
	wasFocused
)

// weighFocus takes the newest reading. It says nothing of the followed layer unless that drew both before and after it.
func (f *follower) weighFocus(newest *spell) {
	current := f.layer().newest()
	switch {
	case newest.givesFocus(current):
		f.standing = wasFocused
	case f.standing == focusUnknown && newest.lacksFocus(current) && slices.Contains(current.drewUnder, newest.focus):
		f.standing = neverFocused
	}
}

// isKeptOut reports whether a surface may not be chosen, because another app has the focus.
func (f *follower) isKeptOut(s *surface, now front) bool {
	// The home screen is no game, so a layer that draws there is followed for want of a better one.
	nothingBetter := now.focus.IsHome() && f.standing != wasFocused
	sameApp := f.chosen != nil && s.Package == f.chosen.Package
	return now.lacksFocus(s) && !nothingBetter && !sameApp
}

// noteRival remembers the youngest surface of another app that a reading of the focus might let in, or keep out.
func (f *follower) noteRival(s *surface, now time.Duration) {
	if f.chosen != nil {
		mayTakeOver := s.Kind.Rank() >= f.chosen.Kind.Rank() || now-s.steadySince >= promoteAfter
		if s.Package == f.chosen.Package || !mayTakeOver {
			return
		}
	}
	if f.rival == nil || s.steadySince > f.rival.steadySince {
		f.rival = s
	}
}

// isOtherActivity reports whether the two layers are of different activities of one app.
func (c contest) isOtherActivity() bool {
	return c.challenger.Package == c.current.Package && !c.challenger.activity().Is(c.current.activity())
}

// challengerIsAdvert reports whether an advert in the game's package has come up. It never takes over from the game.
func (c contest) challengerIsAdvert() bool {
	currentMayBeGame := c.current.Kind.Rank() >= sample.Window.Rank() && !c.current.activity().IsAdvert()
	return c.isOtherActivity() && currentMayBeGame && c.challenger.activity().IsAdvert()
}

// gameIsBack reports whether the followed layer has turned out to be an advert in the challenger's package.
// An app's menu may also come back after its game, so the game must be a SurfaceView, or the advert a library's.
func (c contest) gameIsBack() bool {
	advert := c.current.activity()
	game := c.challenger.activity()
	if !c.isOtherActivity() || advert == "" || game.IsAdvert() || c.challenger.Kind.Rank() < sample.Window.Rank() {
		return false
	}
	if advert.IsAdvert() {
		return true
	}
	wasFollowed := slices.ContainsFunc(c.challenger.layer.surfaces, func(s *surface) bool { return s.gaveWay })
	return wasFollowed && c.silentFor >= quietAfter && (c.challenger.Kind == sample.SurfaceView || advert.IsFromLibrary(game))
}

// wasMistaken reports whether the followed layer should never have been chosen, and the challenger should.
func (c contest) wasMistaken() bool {
	focusIsElsewhere := c.standing == neverFocused && c.front.givesFocus(c.challenger) && c.challenger.Kind != sample.Splash
	return focusIsElsewhere || c.gameIsBack()
}

// focusHasMoved reports whether the user has turned to the challenger's app, while the followed layer draws on, as a video does.
func (c contest) focusHasMoved() bool {
	if !c.front.givesFocus(c.challenger) || !c.front.lacksFocus(c.current) || c.silentFor >= quietAfter {
		return false
	}
	if c.advantage() >= 0 {
		return c.drawingFor >= promoteAfter
	}
	// A window may be a chat beside the game, or a dialog over it.
	isShown := c.front.shows(func(a sample.Activity) bool { return a.Package() == c.current.Package })
	return !isShown && c.drawingFor >= takeOverAfter
}

// giveWay remembers the followed layer as the one that next takes over from.
func (f *follower) giveWay(next *surface) {
	const playedFrames = 100 // a splash screen or a dialog has fewer
	old := f.chosen
	old.gaveWay = true
	toLibrary := next.Package == old.Package && next.activity().IsFromLibrary(old.activity())
	if old.Kind == sample.SurfaceView || toLibrary && old.layer.everFrames() >= playedFrames {
		f.leftGame = old
	}
}

// correct follows s in place of a layer that should not have been followed, which leaves no handover.
func (f *follower) correct(s *surface, now time.Duration) {
	mistake := f.layer()
	f.choices = slices.DeleteFunc(f.choices, func(c choice) bool { return c.layer == mistake })
	f.choose(s, now)
	f.leftGame = nil
	for _, sf := range mistake.surfaces {
		sf.gaveWay = false
	}
}
