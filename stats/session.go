package stats

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/series"
)

// Limits on a run or a file, far above real use.
const (
	// MaxLayers bounds the number of surfaces.
	MaxLayers = 10_000
	// MaxMarkers bounds the number of segments.
	MaxMarkers  = 5_000
	maxWarnings = 200
)

// Options are the user's choices that shape the figures.
type Options struct {
	Source    Source
	Label     string
	Filter    Filter
	TargetFPS float64       // 0: the layer's vote, else 60
	Warmup    time.Duration // the source sends an EventReset when it is over
	Duration  time.Duration // the time asked for after the warm-up; 0 if the user ends the run
	IdleOver  time.Duration // a longer interval is a rest, not a frame; 0 for none
	Notes     *Notes
	// NoOverview spares the reader of many summaries the largest part of each.
	NoOverview bool
	Symbols    string // a folder of unstripped libraries, to name the call stacks of a trace
}

// CheckTarget accepts a frame rate that a game could aim for, or 0 for none.
func CheckTarget(fps float64) error {
	if fps == 0 || fps >= 1 && fps <= 1000 {
		return nil
	}
	return fmt.Errorf("a target of %g FPS is not between 1 and 1000", fps)
}

// Session accumulates Samples for all layers at once. It is not safe for concurrent use,
// but what it returns may be read while it goes on.
type Session struct {
	opts     Options
	started  time.Time
	phone    Phone
	apps     []App
	period   time.Duration
	failures []string
	finished bool
	// A trace knows when the app sat idle, and what ran in its hitches.
	restsKnown bool
	traced     []tracedHitch

	// Times inside the session count from origin, the last reset.
	origin, now  time.Duration
	resetDue     time.Duration // on the source's clock: a poll from before it holds frames that the reset has dropped
	polls        int
	previousPoll time.Duration
	pollLength   time.Duration

	surfaces map[string]*surface
	families map[string][]*surface
	ordered  []*surface // by first appearance
	follow   follower
	owners   owners

	runLog
}

// runLog is what is known of the run as a whole since the last reset.
type runLog struct {
	warnings    []warning
	markers     markerLog
	gaps        []Mark
	marks       markList // the markers, the gaps and the switches of refresh rate
	gapEnd      time.Duration
	rateTimes   rateTimes
	readings    series.Store
	threads     cause.Log
	exits       []cause.Exit
	stretches   stretchCache
	lastReading time.Duration
	heating     heating
	display     Counters
	renders     map[string]*renderTally
}

type warning struct {
	text  string
	times int
}

// NewSession starts an empty session.
func NewSession(opts Options) *Session {
	return &Session{
		opts:     opts,
		surfaces: map[string]*surface{},
		families: map[string][]*surface{},
		follow:   follower{filter: opts.Filter},
	}
}

// Add takes the next sample.
func (s *Session) Add(sample Sample) {
	now := max(s.now, sample.At-s.origin)
	gap := slices.IndexFunc(sample.Events, func(e Event) bool { return e.Kind == EventGap })
	if gap < 0 {
		s.rateTimes.add(cmp.Or(s.period, sample.Period), now-s.now)
	} else if sample.Poll != nil && sample.Events[gap].Since < s.resetDue {
		// The outage spans the reset, and nothing tells which of the poll's frames came after it.
		sample.Poll = &Poll{}
	}
	s.now = now
	for _, e := range sample.Events {
		s.addEvent(e)
	}
	if !sample.Started.IsZero() {
		s.started = sample.Started
	}
	if sample.Phone != nil {
		s.phone = *sample.Phone
	}
	if sample.App != nil {
		s.apps = append(slices.DeleteFunc(slices.Clone(s.apps), func(a App) bool { return a.Package == sample.App.Package }), *sample.App)
	}
	if sample.Period > 0 {
		if s.period > 0 && s.period != sample.Period {
			s.marks.add(Mark{MarkRate, s.now, s.now, fmt.Sprintf("%.0f Hz", Hertz(sample.Period))})
		}
		s.period = sample.Period
	}
	for _, o := range sample.Owners {
		s.owners.learn(o)
	}
	if sample.Poll != nil {
		s.addPoll(sample.Poll)
	}
	for _, p := range sample.Presents {
		if sf := s.surface(p.Surface, 0); sf != nil {
			sf.addPresents(p, p.Start-s.origin, s.moment())
			s.stretches.changedAt(p.Start - s.origin)
			if s.polls == 0 && s.follow.chosen == nil { // a file of timestamps holds one layer
				s.follow.chosen = sf
			}
		}
	}
	s.addReadings(&sample)
	if sample.Render != nil {
		entry(&s.renders, sample.Render.Package).add(sample.Render, s.origin)
	}
}

func (s *Session) moment() moment {
	return moment{
		at: s.now, previousPoll: s.previousPoll, gapEnd: s.gapEnd, idleOver: s.opts.IdleOver,
		poll: s.polls, segment: len(s.markers.list), timed: s.opts.Source.live(), afterReset: s.origin > 0,
	}
}

func (s *Session) addPoll(p *Poll) {
	s.polls++
	s.display.Add(&p.Display)
	var drew []*surface
	blocks := map[*surface][]*Counts{}
	for i := range p.Layers {
		c := &p.Layers[i]
		if c.Intervals.Total() == 0 && s.surfaces[c.Surface] == nil {
			continue
		}
		if sf := s.surface(c.Surface, c.UID); sf != nil {
			if blocks[sf] == nil {
				drew = append(drew, sf)
			}
			blocks[sf] = append(blocks[sf], c)
		}
	}
	now := s.moment()
	now.took = p.Took
	unsettled := map[string]bool{}
	for _, sf := range drew {
		sf.addPoll(blocks[sf], now)
		if polls := sf.history.polls; len(polls) > 0 && sf.layer == s.follow.layer() && sf.lastPoll == s.polls {
			s.stretches.changedAt(polls[len(polls)-1].from)
		}
		// Only a new surface can join a chain, and only an old one's return can break it.
		if sf.activePolls <= 2 || sf.isNew(s.previousPoll) || sf != sf.layer.newest() {
			unsettled[sf.family] = true
		}
	}
	for family := range unsettled {
		regroup(s.families[family])
	}
	s.follow.update(slices.DeleteFunc(drew, func(sf *surface) bool { return sf.lastPoll != s.polls }), s.now)
	s.pollLength, s.previousPoll = s.now-max(s.previousPoll, s.gapEnd), s.now
}

// surface finds or starts the surface of that name. It returns nil past MaxLayers.
func (s *Session) surface(name string, uid int) *surface {
	if sf := s.surfaces[name]; sf != nil {
		return sf
	}
	if len(s.ordered) >= MaxLayers {
		s.warn(fmt.Sprintf("More than %d layers drew; frames of the later ones were left out.", MaxLayers))
		return nil
	}
	sf := &surface{identity: identify(name), uid: uid}
	if sf.pkg == "" { // two apps' surfaces can have the same name
		sf.family += fmt.Sprint(" ", uid)
	}
	s.owners.meet(sf)
	sf.layer = &layer{[]*surface{sf}}
	s.surfaces[name], s.ordered = sf, append(s.ordered, sf)
	s.families[sf.family] = append(s.families[sf.family], sf)
	return sf
}

func (s *Session) addEvent(e Event) {
	switch e.Kind {
	case EventGap:
		s.gaps = append(s.gaps, Mark{MarkGap, min(max(e.Since-s.origin, 0), s.now), s.now, e.Text})
		s.marks.add(s.gaps[len(s.gaps)-1])
		s.gapEnd = s.now
	case EventWarning:
		s.warn(e.Text)
	case EventMarker:
		s.markByKey()
	case EventName:
		s.nameMarker(e.Text)
	case EventScene:
		s.markScene(e.Text, e.Since-s.origin)
	case EventFailure:
		s.failures = append(slices.Clip(s.failures), e.Text)
	case EventFinished:
		s.finished = true
	case EventReset:
		s.reset()
	case EventFollow:
		s.follow.pin(s.surfaces[e.Text])
	}
}

func (s *Session) warn(text string) {
	i := slices.IndexFunc(s.warnings, func(w warning) bool { return w.text == text })
	if i < 0 && len(s.warnings) >= maxWarnings {
		return
	}
	if i < 0 {
		i, s.warnings = len(s.warnings), append(s.warnings, warning{text: text})
	}
	s.warnings[i].times++
}

// reset drops the figures and the warnings. It keeps the layers, the choice among them, the scene and the current conditions.
func (s *Session) reset() {
	shift := s.now
	s.resetDue = s.origin + shift
	if s.warmingUp() {
		s.resetDue = min(s.opts.Warmup, s.resetDue)
	}
	fresh := runLog{gapEnd: s.gapEnd - shift, readings: s.readings.Restarted(s.readingsEnd())}
	fresh.heating.add(0, func(name series.Name) *float64 { return fresh.readings.Track(name).At(0) })
	scene := s.markers.scene
	s.runLog = fresh
	if scene != "" {
		s.markScene(scene, 0)
	}
	s.follow.forget(s.warmingUp())
	s.origin, s.now, s.previousPoll = s.origin+shift, 0, s.previousPoll-shift
	for _, sf := range s.ordered {
		sf.measured = measured{}
		sf.shift(shift)
	}
}
