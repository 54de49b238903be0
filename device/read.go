package device

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"frametop/device/dumpsys"
	"frametop/stats"
)

const oldestSDK = 28

var (
	errTooOld   = errors.New("timestats needs Android 9 or later")
	errCutShort = errors.New("the phone's timestats dump was cut short")
)

// reader is a Poller's knowledge of the phone.
type reader struct {
	counting bool // timestats has been set going through the current shell
	diff     differ
	rates    refresh
	counted  map[string]int // frames by surface, since the stitcher began
	poolFull bool
	warned   map[string]bool
	outage   error // the first fault since the last good poll

	described                bool
	polledAt, nextPoll       time.Duration
	nextReading, nextClearOK time.Duration
	timestamps
	render
}

// slowEvery paces the reads of what changes slowly, or has been giving nothing.
func (p *Poller) slowEvery() time.Duration {
	if p.cfg.HistogramsOnly { // the mode that is there to leave the phone alone
		return 10 * time.Second
	}
	return 5 * time.Second
}

// read does one round. Between polls of timestats, that is only what keeps up with the ring of timestamps.
func (p *Poller) read(ctx context.Context, pollNow bool) error {
	var sample stats.Sample
	if p.counting && !pollNow && p.outage == nil && p.now() < p.nextPoll {
		err := p.readTimestamps(ctx, &sample, p.sink.Watch().Surfaces)
		p.add(sample)
		return err
	}

	asked, periodBefore := p.now(), p.rates.current
	grown, display, err := p.readTimestats(ctx, &sample)
	if err != nil {
		return err
	}
	took := p.now() - asked
	sample.Events = append(p.takeGap(), sample.Events...)
	p.polledAt = asked
	p.nextPoll = (asked/p.cfg.Interval + 1) * p.cfg.Interval
	for i := range grown {
		p.counted[grown[i].Surface] += grown[i].Intervals.Total()
	}
	watched := p.sink.Watch().Surfaces
	err = p.readTimestamps(ctx, &sample, watched)
	if err == nil && sample.Period == 0 && p.periodDue(grown) {
		_, err = p.latency(ctx, &sample) // without a name it gives the period alone
	}
	sample.At, sample.Poll = asked, &stats.Poll{Layers: p.rates.assign(grown, periodBefore), Display: display, Took: took}
	p.sink.Add(sample)
	if err != nil {
		return err
	}

	// The poll may have changed the choice of layer.
	var extra stats.Sample
	defer func() { p.add(extra) }()
	watch := p.sink.Watch()
	if err := p.readTimestamps(ctx, &extra, without(watch.Surfaces, watched)); err != nil {
		return err
	}
	return errors.Join(p.readPhone(ctx, &extra), p.readConditions(ctx, &extra), p.readRender(ctx, &extra, watch.Package))
}

// add passes on a sample without a poll, unless it says nothing.
func (p *Poller) add(s stats.Sample) {
	if s.Period != 0 || s.Phone != nil || s.Reading != nil || s.Render != nil || len(s.Presents)+len(s.Events) > 0 {
		s.At = p.now()
		p.sink.Add(s)
	}
}

// takeGap ends an outage. The counters may have run on through it, but that is not certain.
func (p *Poller) takeGap() []stats.Event {
	if p.outage == nil {
		return nil
	}
	gap := stats.Event{Kind: stats.EventGap, Since: p.polledAt, Text: p.outage.Error()}
	p.outage = nil
	return []stats.Event{gap}
}

func (p *Poller) warnOnce(sample *stats.Sample, text string) {
	if !p.warned[text] {
		p.warned[text] = true
		sample.Events = append(sample.Events, stats.Warning(text))
	}
}

func (p *Poller) dump(ctx context.Context, flags ...string) (*dumpsys.Timestats, error) {
	out, err := p.run(ctx, timestats(flags...))
	if err != nil {
		return nil, err
	}
	dump, err := dumpsys.ParseTimestats(out)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errCutShort, err)
	}
	// A dump that is cut between lines only lacks blocks, which the differ makes up for.
	if len(out) > 0 && !bytes.HasSuffix(out, []byte("\n")) {
		return nil, errCutShort
	}
	if len(bytes.TrimSpace(out)) > 0 && dump.Start == 0 && slices.Contains(flags, "-dump") {
		return nil, fmt.Errorf("the phone answered %.80q, which is not a timestats dump", out)
	}
	return dump, nil
}

// readTimestats returns what is new. The phone runs its flags in the order dump, clear, enable,
// and enabling what is on does nothing, so every poll also undoes another tool's -disable.
func (p *Poller) readTimestats(ctx context.Context, sample *stats.Sample) ([]rated, stats.Counters, error) {
	resuming := !p.counting
	clearing := !p.cfg.KeepStats && (resuming || p.poolFull && p.now() >= p.nextClearOK)
	flags := []string{"-dump", "-enable"}
	switch {
	case clearing && p.counted == nil:
		flags = []string{"-clear", "-enable"}
	case clearing:
		flags = []string{"-dump", "-clear", "-enable"}
	}
	dump, err := p.dump(ctx, flags...)
	if err != nil {
		return nil, stats.Counters{}, err
	}

	// After a reboot, or with someone else's statistics, the first dump is only a baseline.
	ours := !resuming || p.diff.start != 0 && dump.Start == p.diff.start
	if !ours {
		p.diff, p.counted, p.stitch, p.render = differ{}, map[string]int{}, stitcher{since: p.now()}, render{}
	}
	hadStarted := p.diff.start != 0
	grown, display, what := p.diff.next(dump)
	switch {
	case !ours:
		grown, display = nil, stats.Counters{}
	case what == cleared:
		sample.Events = append(sample.Events, stats.Warning("Something else cleared timestats; up to one poll of frames was lost."))
	case what == disabled || hadStarted && dump.Start == 0:
		sample.Events = append(sample.Events, stats.Warning("Something else disabled timestats; it was enabled again, and up to one poll of frames was lost."))
	}
	if dump.Start == 0 && hadStarted {
		p.diff.start = 0 // the restart is explained
	}

	p.counting, p.poolFull = true, dump.PoolUse >= dumpsys.PoolSize
	switch {
	case clearing:
		if p.poolFull && !resuming {
			sample.Events = append(sample.Events, stats.Warning("The phone's pool of 200 layer blocks filled up and was cleared; each layer lost one interval."))
			p.nextClearOK = p.now() + p.slowEvery()
		}
		p.diff, p.poolFull = differ{}, false
	case p.poolFull && p.cfg.KeepStats:
		p.warnOnce(sample, "The phone's pool of 200 layer blocks is full, so it ignores new layers; --keep-stats forbids clearing it.")
	}
	return grown, display, nil
}

// optional runs a command that the run can do without. Only a broken shell is an error.
func (p *Poller) optional(ctx context.Context, cmd Command) ([]byte, error) {
	out, err := p.run(ctx, cmd)
	switch {
	case err == nil:
		return bytes.Clone(out), nil
	case p.shell == nil:
		return nil, err
	}
	return nil, nil
}

func (p *Poller) readPhone(ctx context.Context, sample *stats.Sample) error {
	if p.described {
		return nil
	}
	p.described = true // a command that hangs is not worth a second outage
	phone, err := describe(func(cmd Command) ([]byte, error) { return p.optional(ctx, cmd) })
	sample.Phone = &phone
	if phone.SDK > 0 && phone.SDK < oldestSDK {
		return fmt.Errorf("the phone runs Android %s: %w", phone.Android, errTooOld)
	}
	return err
}

func describe(run func(Command) ([]byte, error)) (stats.Phone, error) {
	props, err := run(command("getprop"))
	if err != nil {
		return stats.Phone{}, err
	}
	size, err := run(command("wm", "size"))
	return dumpsys.ParsePhone(props, size), err
}

func (p *Poller) readConditions(ctx context.Context, sample *stats.Sample) error {
	if p.polledAt < p.nextReading || p.shell == nil {
		return nil
	}
	p.nextReading = p.polledAt + p.slowEvery()
	thermal, err := p.optional(ctx, dumpsysCommand("thermalservice"))
	if err != nil {
		return err
	}
	battery, err := p.optional(ctx, dumpsysCommand("battery"))
	sample.Reading = new(dumpsys.ParseReading(thermal, battery))
	return err
}
