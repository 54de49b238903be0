package job

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/ui/internal/guard"
	"frametop/ui/internal/outfile"
	"frametop/ui/live"
	"frametop/ui/report"
)

const autosaveEvery = 10 * time.Second

// saver keeps a run's files fresh, so that even a killed run leaves them.
type saver struct {
	files      []outfile.File
	byDefault  bool
	view       result.View
	savedView  result.View
	tracesFrom string // the folder that the names of the excerpts are relative to

	refreshed []outfile.File
	// The default file is named after the package that is followed at the time.
	defaultFile outfile.File
	defaultPkg  string
}

func (s *saver) keepFresh(ctx context.Context, r *live.Monitor) {
	// These grow with each frame, so they are refreshed only if they are all there is.
	files := coll.Without(s.files, func(f outfile.File) bool {
		return slices.Contains([]report.Format{report.CSV, report.HTML, report.Perfetto}, f.Format)
	})
	if len(files) == 0 {
		files = s.files
	}
	files = coll.Without(files, isProfile) // there may be no call stacks yet
	ticker := time.NewTicker(autosaveEvery)
	defer ticker.Stop()
	for len(files) > 0 || s.byDefault {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		r.SetSaveError(guard.Call(func() error {
			run, err := r.Run()
			if err != nil {
				return nil //nolint:nilerr // no result yet, so nothing to lose
			}
			run.Unfinished = true
			return s.refresh(new(run.Whole(result.Everything)), files)
		}))
	}
}

func isProfile(f outfile.File) bool { return f.Format == report.Pprof }

func (s *saver) shown(whole *result.Summarized) result.Summarized {
	shown, _ := whole.As(s.view) // a view that only ignores scenes cannot be lacking
	return shown
}

func (s *saver) saved(whole *result.Summarized) *result.Summarized {
	saved, _ := whole.As(s.savedView) // as in shown
	return &saved
}

func (s *saver) reportFor(f outfile.File, whole *result.Summarized) report.Report {
	if f.Format == report.JSON {
		return report.OfRun(s.saved(whole)).TracesFrom(s.tracesFrom)
	}
	return report.OfRun(new(s.shown(whole))).TracesFrom(s.tracesFrom)
}

func (s *saver) refresh(run *result.Summarized, files []outfile.File) (failed error) {
	if s.byDefault {
		failed = s.saveDefault(run, false)
	}
	for _, f := range files {
		err := f.Write(s.reportFor(f, run))
		if err == nil && !slices.Contains(s.refreshed, f) {
			s.refreshed = append(s.refreshed, f)
		}
		failed = cmp.Or(err, failed)
	}
	return failed
}

// saveDefault keeps one file for the run. The last save takes a new name if a reader holds that file.
func (s *saver) saveDefault(run *result.Summarized, last bool) error {
	saved := s.reportFor(outfile.File{Format: report.JSON}, run)
	pkg := maybe.Value(run.Summary.Layer.Package)
	if s.defaultFile.Path != "" && s.defaultPkg == pkg {
		if err := s.defaultFile.Write(saved); !last || !errors.Is(err, outfile.ErrHeld) {
			return err
		}
	}
	path, err := outfile.SaveNew(saved, *run.Summary.StartedAt)
	if err != nil {
		return err
	}
	if s.defaultFile.Path != "" {
		_ = s.defaultFile.Remove() // if it stays, it is only an earlier snapshot
	}
	s.defaultFile = outfile.File{Path: path, Format: report.JSON}
	s.defaultPkg = pkg
	return nil
}

// finish writes every file. One failure stops nothing else.
func (s *saver) finish(run *result.Summarized) (written []string, failed error) {
	for _, f := range s.files {
		paths, err := outfile.WriteAll([]outfile.File{f}, s.reportFor(f, run))
		written = append(written, paths...)
		failed = errors.Join(failed, err)
	}
	if !s.byDefault {
		return written, failed
	}
	if err := s.saveDefault(run, true); err != nil {
		return written, errors.Join(failed, err)
	}
	return append(written, s.defaultFile.Path), failed
}

// withdraw removes the files of a run that ends without a result. They hold figures that a reset has dropped.
func (s *saver) withdraw() (failed error) {
	for _, f := range append(s.refreshed, s.defaultFile) {
		if f.Path != "" {
			failed = errors.Join(failed, f.Remove())
		}
	}
	return failed
}
