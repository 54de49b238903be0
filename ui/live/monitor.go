package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"frametop/device"
	"frametop/device/adb"
	"frametop/device/link"
	"frametop/device/recording"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/trace"
	"frametop/ui/internal/guard"
)

// stallAfter is how overdue a poll may be before the screen stops showing rates as current.
const stallAfter = time.Second

// Monitor is a live measurement. Its methods are safe for concurrent use.
type Monitor struct {
	phone   link.Phone
	poller  *device.Poller
	cfg     device.Config
	changed signal
	spool   *spool // nil without a recording
	unasked bool   // the user has not asked for the recording
	settled func()
	atEnd   []func()

	mu        sync.Mutex
	session   *session.Session
	targets   targets
	recorder  *recording.Writer
	forTrace  *traceLog     // nil unless a trace is taken beside the run
	last      time.Duration // of the newest sample
	status    device.Status
	settledAt time.Time
	notice    string
	notices   int
	recordErr error
	ring      *Ring
	draft     sample.Event // the note that is being typed
	pollsOver bool
	ended     bool
	slowest   time.Duration // of the phone's recent replies
	saveErr   error
}

// NewMonitor prepares a run. It appends the samples to record, unless that is nil.
func NewMonitor(phone link.Phone, cfg device.Config, opts sample.Options, record io.Writer) (*Monitor, error) {
	r := &Monitor{phone: phone, cfg: cfg, changed: newSignal(), session: session.New(opts)}
	r.targets = targets{given: opts.TargetFPS, inForce: opts.TargetFPS}
	r.poller = device.NewPoller(phone, cfg, sink{r})
	if record == nil {
		return r, nil
	}
	var err error
	r.spool = &spool{to: record}
	r.recorder, err = recording.NewWriter(r.spool, opts)
	return r, cmp.Or(err, r.spool.flush())
}

// Measure returns when ctx ends or the duration is over. An error leaves the figures so far intact.
func (r *Monitor) Measure(ctx context.Context) error {
	err := guard.Call(func() error { return r.poller.Run(ctx) })
	r.endPolls()
	r.EndNote()
	for _, f := range r.atEnd {
		f()
	}
	return errors.Join(err, r.endRecording())
}

// endPolls keeps the time that AtEnd's functions take from passing for a phone that does not answer.
func (r *Monitor) endPolls() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pollsOver = true
}

func (r *Monitor) endRecording() error {
	r.mu.Lock()
	if r.recorder != nil {
		r.recorded(r.recorder.End())
	}
	if r.forTrace != nil {
		r.forTrace.end()
	}
	r.ended = true
	failed := r.recordErr
	r.mu.Unlock()
	if r.spool == nil {
		return nil
	}
	return cmp.Or(failed, r.spool.flush())
}

// recorded stops recording at the first failure: writing on after a torn line would damage the file.
func (r *Monitor) recorded(err error) {
	if err != nil {
		r.recorder = nil
		r.recordErr = fmt.Errorf("%w; the recording ends there", err)
	}
}

func (r *Monitor) add(s sample.Sample) {
	r.last = max(r.last, s.At)
	if r.recorder != nil && !r.ended {
		r.recorded(r.recorder.Write(s))
	}
	r.session.Add(s)
	if r.forTrace != nil && !r.ended {
		r.forTrace.add(s)
	}
	for _, e := range s.Events {
		if e.Kind == sample.EventWarning {
			r.notice = e.Text
			r.notices++
		}
	}
}

// sink is the Monitor as its poller sees it.
type sink struct{ *Monitor }

func (s sink) Add(sample sample.Sample) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(sample)
	if sample.Phone != nil {
		s.targetPhone(*sample.Phone)
	}
	if sample.Poll != nil {
		s.slowest = max(sample.Poll.Took, s.slowest*3/4)
	}
}

func (s sink) Watch() sample.Watch {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.session.Watch()
}

func (s sink) Settled(status device.Status) {
	s.mu.Lock()
	s.status = status
	s.settledAt = s.cfg.Clock.Now()
	s.mu.Unlock()
	s.changed.raise()
	if s.settled != nil {
		s.settled()
	}
}

// KeepForTrace has the run keep what ForTrace hands over. It must come before Measure.
func (r *Monitor) KeepForTrace() (err error) {
	r.forTrace, err = newTraceLog()
	return err
}

// ForTrace hands over a run that has ended. It is nil if the phone gave no timestamps, or without KeepForTrace.
func (r *Monitor) ForTrace() *trace.Live {
	if r.forTrace == nil || r.forTrace.began == nil {
		return nil
	}
	return &trace.Live{Session: r.session, Began: *r.forTrace.began, Readings: r.forTrace.replay}
}

// HideRecording keeps the screen from saying that the run is recorded. It must come before Measure.
func (r *Monitor) HideRecording() { r.unasked = true }

// SurfacesOf names all surfaces of the layer that has a surface of that name.
func (r *Monitor) SurfacesOf(name string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.session.SurfacesOf(name)
}

// AfterEachRound has f called between the poller's rounds, which wait for it. It must come before Measure.
func (r *Monitor) AfterEachRound(f func()) { r.settled = f }

// AtEnd has f called after the last poll, while AddEvent still reaches the recording. It must come before Measure.
func (r *Monitor) AtEnd(f func()) { r.atEnd = append(r.atEnd, f) }

// Changed is signalled when State has something new.
func (r *Monitor) Changed() <-chan struct{} { return r.changed }

// State returns the run as it stands. Segments cost more the more there are.
func (r *Monitor) State(withSegments bool) State {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.health()
	s.Snapshot = snapshot(r.session, withSegments)
	if s.Trouble != nil {
		s.ForgetRates()
	}
	return s
}

// Health is State without the figures, which cost far more.
func (r *Monitor) Health() State {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.health()
}

func (r *Monitor) health() State {
	s := State{
		Started: r.status.Started, Trouble: r.status.Trouble,
		DiskError: cmp.Or(r.recordErr, r.saveErr), Notice: r.notice, Notices: r.notices,
		Recording: r.recorder != nil && !r.unasked, Ring: r.ring,
	}
	if phone, ok := r.phone.(interface{ Choices() []adb.Device }); ok && !s.Started {
		s.Phones = phone.Choices()
	}
	const repliesInARound = 3
	isPolling := s.Started && !r.pollsOver
	if isPolling && r.cfg.Clock.Now().Sub(r.settledAt) > r.cfg.Interval+stallAfter+repliesInARound*r.slowest {
		s.Trouble = cmp.Or(s.Trouble, link.ErrNoAnswer)
	}
	return s
}

// Report is the summary of the whole Run.
func (r *Monitor) Report() (result.Summarized, error) {
	run, err := r.Run()
	return run.Whole(result.Everything), err
}

// Run returns the run so far. Without frames, its error tells of any trouble with the phone.
func (r *Monitor) Run() (*result.Run, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	run, err := r.session.Run()
	switch trouble := r.status.Trouble; {
	case err != nil && !r.status.Started:
		err = cmp.Or(trouble, errors.New("stopped before a phone was reached"))
	case err != nil && trouble != nil && !errors.Is(err, session.ErrWarmingUp):
		err = fmt.Errorf("no frames: %w", trouble)
	}
	return run, err
}

// SetSaveError tells the screen whether the summary file could be refreshed.
func (r *Monitor) SetSaveError(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.saveErr = err
}

// Follow pins a layer by one of its names. An empty name returns to the automatic choice.
func (r *Monitor) Follow(name string) { r.AddEvent(sample.Event{Kind: sample.EventFollow, Text: name}) }

// AddEvent adds an event that need not wait for a poll.
func (r *Monitor) AddEvent(e sample.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.add(sample.Sample{At: r.last, Events: []sample.Event{e}})
}

// Send adds a marker, a marker's name or a reset to the run.
func (r *Monitor) Send(e sample.Event) { r.poller.Send(e) }

// EnableStages starts reading gfxinfo, which runs inside the app.
func (r *Monitor) EnableStages() { r.poller.EnableStages() }
