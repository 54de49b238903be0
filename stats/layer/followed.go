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

// followed is empty until a layer has been chosen.
func (s *Set) followed() []*surface { return maybe.Value(s.follow.layer()).surfaces }

// Choice is the layer that is followed.
type Choice struct {
	sample.Identity // of its newest surface
	Surfaces        []string
	GameMode        string
	Pinned          bool // the user chose it
	Handover        *summary.Handover
}

// Choice is nil until there is one.
func (s *Set) Choice() *Choice {
	if s.follow.chosen == nil {
		return nil
	}
	c := &Choice{Identity: s.follow.layer().newest().Identity, Surfaces: []string{}, Pinned: s.follow.pinned, Handover: s.follow.handover()}
	for _, sf := range s.followed() {
		if c.GameMode = cmp.Or(sf.gameMode, c.GameMode); sf.Name != "" {
			c.Surfaces = append(c.Surfaces, sf.Name)
		}
	}
	return c
}

// Watch includes surfaces that may soon be followed: the phone's ring of timestamps will not wait for the choice.
func (s *Set) Watch() (w sample.Watch) {
	w.UnknownUIDs, w.Package = s.owners.unknown(), s.opts.Filter.Package
	l := s.follow.layer()
	if l == nil {
		return w
	}
	current, challenger := l.newest(), s.follow.challenger
	w.Package, w.Newest, w.UID, w.Silent = current.Package, current.Name, current.uid, s.silence(current, Moment{}) > 0
	w.FPS = current.history.LatestFPS()
	if challenger == nil || current.lastPoll == s.polls {
		w.Surfaces = append(w.Surfaces, current.Name)
	}
	if challenger != nil {
		w.Surfaces = append(w.Surfaces, challenger.Name)
	}
	if left := s.follow.left; left != nil && left.layer != l && !slices.Contains(w.Surfaces, left.layer.newest().Name) && s.silence(left.layer.newest(), Moment{}) == 0 {
		w.Surfaces, w.FPS = append(w.Surfaces, left.layer.newest().Name), max(w.FPS, left.layer.newest().history.LatestFPS())
	}
	family := s.families[current.Family]
	heir := family[len(family)-1]
	if (heir.firstPoll == s.polls || heir.isNew(s.previousPoll)) && !slices.Contains(w.Surfaces, heir.Name) {
		w.Surfaces = append(w.Surfaces, heir.Name)
	}
	return w
}

// SilenceLimit is a little over a second, so that a layer at 1 FPS does not flicker to idle.
const SilenceLimit = 1200 * time.Millisecond

// Silence is how long the followed layer has presented nothing, or 0 while it draws.
func (s *Set) Silence(now Moment) time.Duration { return s.silence(s.follow.layer().newest(), now) }

// silence is judged at the last poll, since nothing is known of the time after it.
func (s *Set) silence(sf *surface, now Moment) time.Duration {
	if quiet := s.previousPoll - sf.lastFrame; quiet >= SilenceLimit && (sf.lastPoll != s.polls || sf.lastFrame <= now.GapEnd) {
		return quiet
	}
	return 0
}

// LiveWindow is the time that each layer's LiveFPS is taken over.
func (s *Set) LiveWindow() time.Duration { return max(2*time.Second, s.pollLength) }

// List has the likeliest game first.
func (s *Set) List(now Moment) []summary.LayerInfo {
	out := []summary.LayerInfo{}
	for _, sf := range s.ordered {
		if sf != sf.layer.newest() {
			continue
		}
		info := sf.layer.info()
		info.Followed = sf.layer == s.follow.layer()
		var recent frames.Sum
		for _, link := range sf.layer.surfaces {
			recent.Merge(link.history.Polled(span.Of(now.At-s.LiveWindow(), now.At)))
		}
		if recent.Ms > 0 && s.silence(sf, now) == 0 {
			info.LiveFPS = units.Round(1000/recent.MeanMs(), 2)
		}
		out = append(out, info)
	}
	Sort(out)
	return out
}

// Sort puts the likeliest game first.
func Sort(layers []summary.LayerInfo) {
	slices.SortStableFunc(layers, func(a, b summary.LayerInfo) int { return compareCandidates(b.Kind, b.Frames, a.Kind, a.Frames) })
}

// Caveats warns where the figures may not be those of the game to the end.
func (s *Set) Caveats() []summary.Warning {
	if s.follow.chosen == nil || s.follow.pinned {
		return nil
	}
	current := s.follow.layer().newest()
	if h := s.follow.handover(); h != nil {
		return []summary.Warning{{Kind: summary.HandedOver, At: units.FromMillis(1000 * h.AtS), Layer: h.From, Other: current.Name}}
	}
	for _, sf := range s.ordered {
		if sf.Kind == sample.SurfaceView && sf.Package == "" && current.Kind != sample.SurfaceView && sf.frames > current.frames && s.opts.Filter.Layer == "" {
			return []summary.Warning{{Kind: summary.Outdrawn, Other: sf.Name}}
		}
	}
	if !s.opts.Source.Traits().Live || s.previousPoll-current.lastFrame < abandonAfter {
		return nil
	}
	for _, sf := range s.ordered {
		if sf.Kind != sample.System && sf.frames >= minGameFrames && sf.lastFrame > current.lastFrame+promoteAfter {
			return []summary.Warning{{Kind: summary.Outlasted, At: current.lastFrame, Layer: current.Name, Other: sf.Name}}
		}
	}
	return nil
}
