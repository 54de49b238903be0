package job

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"frametop/device/perfetto"
	"frametop/device/source"
	"frametop/stats/sample"
	"frametop/stats/timeline"
	"frametop/stats/trace"
	"frametop/ui/live"
)

const (
	saveEvery    = 5 * time.Second // at most
	savePatience = 2 * time.Minute
	// unsettled is how long the frames around one may still change whether it counts as a hitch.
	unsettled = 5 * time.Second
)

// saves is how far the flight recorder has come with the run's hitches.
type saves struct {
	last     *sample.Excerpt // nil before the first
	settled  time.Duration   // no hitch up to here starts a save
	searched time.Duration   // the hitches up to here have what the excerpts know of them
}

func (s *saves) maySave(now time.Duration) bool {
	return s.last == nil || now >= s.last.SavedFrom+saveEvery
}

// wasSaving reports whether a frame may have been held up by the last save. Saving it too could go on for ever.
func (s *saves) wasSaving(frameBegan time.Duration) bool {
	return s.last != nil && timeline.MayHaveHeldUp(s.last.SavedFrom, s.last.SavedTo, frameBegan)
}

// waitingHitches are those of the play that are long enough, lie in the current ring, and have no excerpt yet.
// Their times count from the first poll, since a reset may come before they are saved.
func (f *flightRecorder) waitingHitches(run *live.StateWithOrigin) (waiting []timeline.Frame) {
	if f.current == nil || run.Warmup > 0 {
		return nil
	}
	after := max(f.settled, f.current.began, run.Origin) - run.Origin
	for {
		hitch, found := run.Timeline.NextHitch(after, timeline.Later)
		if !found {
			break
		}
		after = hitch.At
		end := run.Origin + hitch.At
		if hitch.Time >= f.shortest() && !f.wasSaving(end-hitch.Time) {
			hitch.At = end
			waiting = append(waiting, hitch)
		}
	}
	if len(waiting) == 0 {
		f.settled = max(f.settled, run.Origin+run.Timeline.End-unsettled)
	}
	return waiting
}

// saveLast saves what waits at the end of the run, however short a time ago the last save was.
func (f *flightRecorder) saveLast() {
	if f.current == nil {
		return
	}
	run := f.run.ForExcerpt()
	waiting := f.waitingHitches(&run)
	if len(waiting) == 0 {
		return
	}
	<-f.clock.After(tailAfterTrigger)
	f.retire(waiting)
}

// save moves a ring to the computer, and gives the run what it says of the hitches.
func (f *flightRecorder) save(old *ring, waiting []timeline.Frame) {
	run := f.run.ForExcerpt()
	longest := slices.MaxFunc(waiting, func(a, b timeline.Frame) int { return cmp.Compare(a.Time, b.Time) })
	f.settled = max(f.settled, waiting[len(waiting)-1].At)
	longest.At -= run.Origin
	found := &sample.Traced{Excerpt: &sample.Excerpt{SavedFrom: f.run.Elapsed()}}
	f.last = found.Excerpt
	defer f.run.AddTraced(found)

	path, err := f.copyRing(old, &run, longest)
	found.Excerpt.SavedTo = f.run.Elapsed()
	if err != nil {
		f.warnOfLoss(err)
		return
	}
	found.Hitches, err = f.search(path, old)
	switch {
	case err != nil:
		f.warn("A hitch's trace cannot be used: " + err.Error() + ". Its file is kept in " + f.folder.path + ".")
		_, found.Excerpt.Removed = f.folder.keep(path, longest.Time)
	case len(found.Hitches) == 0:
		f.folder.discard(path)
	default:
		found.Excerpt.File, found.Excerpt.Removed = f.folder.keep(path, longest.Time)
	}
	isLacking := func(hitch timeline.Frame) bool {
		return !slices.ContainsFunc(found.Hitches, func(h sample.TracedHitch) bool { return (h.End - hitch.At).Abs() < hitch.Time })
	}
	if err == nil && slices.ContainsFunc(waiting, isLacking) {
		f.warn("A hitch has no trace, since the phone's ring did not hold that moment.")
	}
	if f.folder.overflowed {
		f.warn("The traces have reached their limit of size, so those of the shortest hitches were removed. Their causes are kept.")
	}
}

// copyRing stops a ring and copies it into a new file.
func (f *flightRecorder) copyRing(old *ring, run *live.StateWithOrigin, longest timeline.Frame) (path string, _ error) {
	file, err := f.folder.create(&run.Summary, longest)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(f.ctx, savePatience)
	defer cancel()
	if err := cmp.Or(old.Finish(ctx, file), markPackage(file, old.app(&run.Summary)), file.Close()); err != nil {
		f.folder.discard(file.Name())
		return "", err
	}
	return file.Name(), nil
}

// markPackage notes in an excerpt whose it is, since a game's frames in a trace do not say.
func markPackage(excerpt io.Writer, pkg string) error {
	if pkg == "" {
		return nil
	}
	_, err := excerpt.Write(perfetto.PackageMark(pkg))
	return err
}

// warnOfLoss leaves out the file's name, so that a full disk gets one warning.
func (f *flightRecorder) warnOfLoss(err error) {
	if onDisk, ok := errors.AsType[*fs.PathError](err); ok {
		f.warn("Traces of hitches cannot be written to " + f.folder.path + ": " + onDisk.Err.Error() + ".")
		return
	}
	f.warn("A hitch's trace was lost: " + err.Error() + ".")
}

func (f *flightRecorder) search(path string, old *ring) ([]sample.TracedHitch, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	run := f.run.ForExcerpt()
	wasSampled := f.Stacks && old.pkg != ""
	found, err := source.SearchExcerpt(file, f.opts, wasSampled, trace.ExcerptOf{
		Timeline: run.Timeline,
		Package:  old.app(&run.Summary),
		After:    max(f.searched-run.Origin, 0),
		Over:     f.shortest(),
		EndedAt:  f.last.SavedFrom - run.Origin,
	})
	if err != nil {
		return nil, err
	}
	f.searched = run.Origin + found.Until
	f.settled = max(f.settled, f.searched)
	if old.NoStacks == "" { // else a warning has given the phone's own reason
		for _, warning := range found.Warnings {
			f.warn(warning)
		}
	}
	for i := range found.Hitches {
		found.Hitches[i].End += run.Origin
	}
	return found.Hitches, nil
}
