package layer

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/frames"
	"frametop/stats/internal/span"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// followed returns the surfaces of the followed layer. It is empty until a layer has been chosen.
func (s *Set) followed() []*surface { return maybe.Value(s.follow.layer()).surfaces }

// Choice is the layer that is followed.
type Choice struct {
	sample.Identity // of its newest surface
	Surfaces        []string
	GameMode        string
	Pinned          bool // the user chose it
	Handover        *summary.Handover
}

// Choice returns the followed layer, or nil if none has been chosen yet.
func (s *Set) Choice() *Choice {
	if s.follow.chosen == nil {
		return nil
	}
	c := &Choice{
		Identity: s.follow.layer().newest().Identity,
		Surfaces: []string{},
		Pinned:   s.follow.pinned,
		Handover: s.follow.handover(),
	}
	for _, sf := range s.followed() {
		c.GameMode = cmp.Or(sf.gameMode, c.GameMode)
		if sf.Name != "" {
			c.Surfaces = append(c.Surfaces, sf.Name)
		}
	}
	return c
}

// Watch says whose timestamps to read. It includes surfaces that may soon be followed,
// because the phone keeps only a surface's last few timestamps, which would be gone by the time of the choice.
func (s *Set) Watch() sample.Watch {
	w := sample.Watch{Package: s.opts.Filter.Package, UnknownUIDs: s.owners.unknown(), FrontWanted: s.wantsFront()}
	followed := s.follow.layer()
	if followed == nil {
		if waiting := s.follow.waiting; waiting != nil {
			w.Surfaces = []string{waiting.Name}
		}
		return w
	}
	current := followed.newest()
	w.Package = current.Package
	w.Newest = current.Name
	w.UID = current.uid
	w.Silent = s.isSilent(current)
	w.FPS = current.history.LatestFPS()

	challenger := cmp.Or(s.follow.challenger, s.follow.waiting)
	if challenger == nil || current.lastPoll == s.polls {
		w.Surfaces = append(w.Surfaces, current.Name)
	}
	if challenger != nil {
		w.Surfaces = append(w.Surfaces, challenger.Name)
	}

	// The user may return to the layer that they left.
	if left := s.follow.beforePin; left != nil && left.layer != followed {
		sf := left.layer.newest()
		if !s.isSilent(sf) && !slices.Contains(w.Surfaces, sf.Name) {
			w.Surfaces = append(w.Surfaces, sf.Name)
			w.FPS = max(w.FPS, sf.history.LatestFPS())
		}
	}

	// A surface that has just appeared may turn out to replace the current one.
	family := s.families[current.Family]
	youngest := family[len(family)-1]
	justAppeared := youngest.firstPoll == s.polls || youngest.isNew(s.previousPoll)
	if justAppeared && !slices.Contains(w.Surfaces, youngest.Name) {
		w.Surfaces = append(w.Surfaces, youngest.Name)
	}

	contested := len(w.Surfaces) > 1 || challenger != nil || s.follow.rival != nil || s.awaitsGame()
	w.Uncontested = current.lastPoll == s.polls && !contested && !w.FrontWanted
	return w
}

// SilenceLimit is a little over a second, so that a layer at 1 FPS does not flicker to idle.
const SilenceLimit = 1200 * time.Millisecond

// Silence is how long the followed layer has presented nothing, or 0 while it draws.
func (s *Set) Silence(now Moment) time.Duration {
	return s.silence(s.follow.layer().newest(), now.GapEnd)
}

// silence is judged at the last poll, since nothing is known of the time after it. gapEnd is the end of the last outage.
func (s *Set) silence(sf *surface, gapEnd time.Duration) time.Duration {
	quiet := s.previousPoll - sf.lastFrame
	// The frames of the first poll after an outage may be from any time in it, so they do not show that the surface still draws.
	isDrawing := sf.lastPoll == s.polls && sf.lastFrame > gapEnd
	if isDrawing || quiet < SilenceLimit {
		return 0
	}
	return quiet
}

func (s *Set) isSilent(sf *surface) bool { return s.silence(sf, 0) > 0 }

// LiveWindow is the time that each layer's LiveFPS is taken over.
func (s *Set) LiveWindow() time.Duration { return max(2*time.Second, s.pollLength) }

// List describes every layer, with the likeliest game first.
func (s *Set) List(now Moment) []summary.LayerInfo {
	out := []summary.LayerInfo{}
	for _, sf := range s.ordered {
		if sf != sf.layer.newest() {
			continue
		}
		info := sf.layer.info()
		info.Followed = sf.layer == s.follow.layer()
		var recent frames.Sum
		for _, part := range sf.layer.surfaces {
			recent.Merge(part.history.Polled(span.Of(now.At-s.LiveWindow(), now.At)))
		}
		if recent.Ms > 0 && s.silence(sf, now.GapEnd) == 0 {
			info.LiveFPS = units.Round(1000/recent.MeanMs(), 2)
		}
		out = append(out, info)
	}
	Sort(out)
	return out
}

// Sort puts the likeliest game first.
func Sort(layers []summary.LayerInfo) {
	slices.SortStableFunc(layers, func(a, b summary.LayerInfo) int {
		return compareCandidates(b.Kind, b.Frames, a.Kind, a.Frames)
	})
}

// Caveats warns if the automatic choice may not have followed the game to the end.
func (s *Set) Caveats() []summary.Warning {
	if s.follow.chosen == nil || s.follow.pinned {
		return nil
	}
	current := s.follow.layer().newest()
	if h := s.follow.handover(); h != nil {
		return []summary.Warning{{Kind: summary.HandedOver, At: units.FromMillis(1000 * h.AtS), Layer: h.From, Other: current.Name}}
	}
	if other := s.outdrawnBy(current); other != nil {
		return []summary.Warning{{Kind: summary.Outdrawn, Other: other.Name}}
	}
	if other := s.outlastedBy(current); other != nil {
		return []summary.Warning{{Kind: summary.Outlasted, At: current.lastFrame, Layer: current.Name, Other: other.Name}}
	}
	return nil
}

// outdrawnBy returns a SurfaceView of an unknown app that has more frames than the followed window, or nil. It may be the game.
func (s *Set) outdrawnBy(current *surface) *surface {
	if current.Kind == sample.SurfaceView || s.opts.Filter.Layer != "" {
		return nil
	}
	for _, sf := range s.ordered {
		if sf.Kind == sample.SurfaceView && sf.Package == "" && sf.frames > current.frames {
			return sf
		}
	}
	return nil
}

// outlastedBy returns an app's surface that drew on after the followed layer had stopped, or nil.
func (s *Set) outlastedBy(current *surface) *surface {
	hasStopped := s.previousPoll-current.lastFrame >= abandonAfter
	if !hasStopped || !s.opts.Source.Traits().Live {
		return nil
	}
	for _, sf := range s.ordered {
		if sf.Kind != sample.System && sf.frames >= minGameFrames && sf.lastFrame > current.lastFrame+promoteAfter {
			return sf
		}
	}
	return nil
}
