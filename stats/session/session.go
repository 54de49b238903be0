// Package session takes a run's samples, and gives snapshots and a result.
// It does no I/O and reads no clock, so a live run and its recording give the same result.
package session

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/explain"
	"frametop/stats/layer"
	"frametop/stats/render"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/stats/units"
)

// Session accumulates samples for all layers at once. It is not safe for concurrent use,
// but what it returns may be read while it goes on.
type Session struct {
	opts     sample.Options
	started  time.Time
	phone    sample.Phone
	apps     []sample.App
	failures []string
	period   time.Duration
	layers   *layer.Set
	scenes   sceneClock

	finished   bool // the game has played to its end
	watching   bool // a crash would be seen
	unfinished bool // the samples stopped before the run did
	userReset  bool // the user has started the figures again
	silent     bool // the game drew nothing in the moments after the last poll
	// unwatched says why a crash near the end of the run may have gone unseen.
	unwatched *string

	// Times inside the session count from origin, the last reset.
	origin, now time.Duration
	endedAt     *time.Duration // on the source's clock: the game's latest end, even if a reset has dropped it
	resetDue    time.Duration  // on the source's clock: a poll from before it holds frames that the reset has dropped

	runLog
}

// runLog is what is known of the run as a whole since the last reset.
type runLog struct {
	warnings    []summary.Warning
	markers     markerLog
	gaps        []timeline.Mark
	notes       []timeline.Mark
	marks       timeline.MarkList // the markers, the notes, the gaps and the switches of refresh rate
	gapEnd      time.Duration
	rateTimes   layer.RateTimes
	readings    series.Store
	threads     explain.Log
	deaths      []sample.Death
	pictures    pictureStore
	found       result.TroubleCache
	foundIn     []string // the surfaces that those are of
	memory      growthSoFar
	lastReading time.Duration
	display     sample.Counters
	renders     map[string]*render.Tally
	traces      timeline.Traces
}

// New starts an empty session.
func New(opts sample.Options) *Session { return &Session{opts: opts, layers: layer.NewSet(opts)} }

// Clone returns a session that goes on independently from the same state. A replay seeks back through such copies.
// Slices that are only ever appended to are shared, and clipped so that the next append copies them.
func (s *Session) Clone() *Session {
	c := *s
	c.layers = s.layers.Clone(len(s.markers.list))
	c.marks = s.marks.Clone()
	c.found = s.found.Clone()
	c.readings = s.readings.Clone()
	c.threads = s.threads.Clone()
	c.renders = coll.CloneEach(s.renders, render.Tally.Clone)
	c.warnings = slices.Clone(s.warnings)
	c.rateTimes = slices.Clone(s.rateTimes)
	c.gaps = slices.Clip(s.gaps)
	c.notes = slices.Clip(s.notes)
	c.deaths = slices.Clip(s.deaths)
	c.apps = slices.Clip(s.apps)
	c.failures = slices.Clip(s.failures)
	c.markers.list = slices.Clip(s.markers.list)
	c.pictures.all = slices.Clip(s.pictures.all)
	return &c
}

// Watch says what should be read in detail.
func (s *Session) Watch() sample.Watch { return s.layers.Watch() }

// SurfacesOf names all surfaces of the layer that has a surface of that name.
func (s *Session) SurfacesOf(name string) []string { return s.layers.SurfacesOf(name) }

// Add takes the next sample.
func (s *Session) Add(next sample.Sample) {
	now := max(s.now, next.At-s.origin)
	gap := slices.IndexFunc(next.Events, func(e sample.Event) bool { return e.Kind == sample.EventGap })
	if gap < 0 {
		s.rateTimes.Add(cmp.Or(s.period, next.Period), now-s.now)
	} else if next.Poll != nil && next.Events[gap].Since < s.resetDue {
		// The outage spans the reset, and nothing tells which of the poll's frames came after it.
		next.Poll = &sample.Poll{}
	}
	s.now = now
	for _, e := range next.Events {
		s.addEvent(e)
	}
	s.started = cmp.Or(next.Started, s.started)
	if next.Phone != nil {
		s.phone = *next.Phone
	}
	if next.App != nil {
		s.apps = append(coll.Without(s.apps, func(a sample.App) bool { return a.Package == next.App.Package }), *next.App)
	}
	if next.Period > 0 {
		if s.period > 0 && s.period != next.Period {
			rate := fmt.Sprintf("%.0f Hz", units.Hertz(next.Period))
			s.marks.Add(timeline.Mark{Kind: timeline.MarkRate, From: s.now, To: s.now, Text: rate})
		}
		s.period = next.Period
	}
	if next.Poll != nil {
		s.display.Add(&next.Poll.Display)
	}
	s.layers.AddFront(next.Events, s.origin)
	added := s.layers.Add(&next, s.moment())
	s.found.ChangedAt(added.From)
	for range added.Refused {
		s.warn(fmt.Sprintf("More than %d layers drew; frames of the later ones were left out.", sample.MaxLayers))
	}
	s.addReadings(&next)
	if p := next.Picture; p != nil && p.From >= s.origin {
		s.pictures.add(sample.Picture{From: p.From - s.origin, To: p.To - s.origin, JPEG: p.JPEG})
		s.found.ChangedAt(p.From - s.origin - time.Second)
	}
	if next.Traced != nil {
		s.addTraced(next.Traced)
	}
	if next.Render != nil {
		coll.Entry(&s.renders, next.Render.Package).Add(next.Render, s.origin)
	}
}

func (s *Session) moment() layer.Moment {
	return layer.Moment{At: s.now, GapEnd: s.gapEnd, Origin: s.origin, Segment: len(s.markers.list)}
}

func (s *Session) addEvent(e sample.Event) {
	switch e.Kind {
	case sample.EventGap:
		gap := timeline.Mark{Kind: timeline.MarkGap, From: min(max(e.Since-s.origin, 0), s.now), To: s.now, Text: e.Text}
		s.gaps = append(s.gaps, gap)
		s.marks.Add(gap)
		s.gapEnd = s.now
	case sample.EventWarning:
		s.warn(e.Text)
	case sample.EventMarker:
		s.markByKey(s.now)
	case sample.EventName:
		s.nameMarker(e.Text)
	case sample.EventNote:
		s.addNote(e.Since-s.origin, e.Text)
	case sample.EventScene:
		s.startScene(e)
	case sample.EventSceneOlder:
		s.scenes.startUnknown = true
	case sample.EventFailure:
		s.failures = append(slices.Clip(s.failures), e.Text)
	case sample.EventFinished:
		s.finished = true
	case sample.EventWatching:
		s.watching = true
	case sample.EventUnwatched:
		s.unwatched = &e.Text
	case sample.EventSilent:
		s.silent = true
	case sample.EventUnfinished:
		s.unfinished = true
	case sample.EventReset:
		s.reset()
	case sample.EventFollow:
		s.layers.Pin(e.Text)
	case sample.EventFront, sample.EventBeside:
		// Together they are one reading, which the layers take from the sample.
	case sample.EventChosen:
		s.layers.RestateChoice(e.Text, e.Since)
	case sample.EventHandover:
		s.layers.RestateHandover(e.Text)
	case sample.EventTarget:
		s.opts.TargetFPS = e.FPS
	}
}

func (l *runLog) warn(text string) {
	const most = 200
	if i := slices.IndexFunc(l.warnings, func(w summary.Warning) bool { return w.Text == text }); i >= 0 {
		l.warnings[i].Count++
	} else if len(l.warnings) < most {
		l.warnings = append(l.warnings, summary.Warning{Text: text, Count: 1})
	}
}

func (s *Session) warmingUp() bool { return s.origin < s.opts.Warmup }

// reset drops the figures and the warnings. It keeps the layers, the choice among them, the scene and the current conditions.
func (s *Session) reset() {
	shift := s.now
	scene := s.markers.scene
	deaths := s.deaths
	notes := s.notes
	s.resetDue = s.origin + shift
	if s.warmingUp() {
		s.resetDue = min(s.opts.Warmup, s.resetDue)
	}
	s.runLog = runLog{gapEnd: s.gapEnd - shift, readings: s.readings.Restarted(s.readingsEnd())}
	s.markScene(scene, 0)
	s.layers.Reset(shift, s.warmingUp())
	s.userReset = !s.warmingUp()
	if s.userReset {
		s.scenes.ended = nil
		notes = nil
	}
	for _, note := range notes {
		s.addNote(0, note.Text)
	}
	s.origin += shift
	s.now = 0
	for _, d := range deaths {
		d.At = 0
		s.addDeath(d)
	}
}
