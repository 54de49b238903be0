package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"frametop/stats"
	"frametop/ui/live"
	"frametop/ui/report"
)

const autosaveEvery = 10 * time.Second

// saveNew writes a JSON summary under a default name.
func saveNew(run *stats.Run, now time.Time) (string, error) {
	f, err := createDefault(run.Summary.Layer.Package, now, ".json")
	if err != nil {
		return "", err
	}
	if err := errors.Join(f.Close(), writeFile(f.Name(), report.OfRun(run), report.JSON)); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
}

// snapshotKey is what the s key does.
func snapshotKey(env *Env, result func() (stats.Run, error)) func() (string, error) {
	return func() (string, error) {
		run, err := result()
		if err != nil {
			return "", err
		}
		return saveNew(&run, env.Clock.Now())
	}
}

// defaultFile is the summary file of a run without -o.
type defaultFile struct{ path, pkg string }

// save keeps one file for the run, named after the package that is followed at the time.
// The last save takes a new name if a reader holds that file.
func (d *defaultFile) save(run *stats.Run, last bool) error {
	pkg := *cmp.Or(run.Summary.Layer.Package, new(""))
	if d.path != "" && d.pkg == pkg {
		if err := writeFile(d.path, report.OfRun(run), report.JSON); !last || !errors.Is(err, errHeld) {
			return err
		}
	}
	path, err := saveNew(run, *run.Summary.StartedAt)
	if err != nil {
		return err
	}
	if d.path != "" {
		_ = os.Remove(d.path) // if it stays, it is only an earlier snapshot
	}
	d.path, d.pkg = path, pkg
	return nil
}

// autosave refreshes the summary files until ctx ends, so that even a killed run leaves one. fallback may be nil.
// It returns the files that it wrote.
func autosave(ctx context.Context, r *live.Run, files []outputFile, fallback *defaultFile) (written []string) {
	// A CSV grows by a row a frame, so it is refreshed only if it is all there is.
	if small := slices.DeleteFunc(slices.Clone(files), func(f outputFile) bool { return f.format == report.CSV }); len(small) > 0 {
		files = small
	}
	ticker := time.NewTicker(autosaveEvery)
	defer ticker.Stop()
	for len(files) > 0 || fallback != nil {
		select {
		case <-ctx.Done():
			return written
		case <-ticker.C:
		}
		r.SetSaveError(live.Guard(func() (failed error) {
			run, err := r.Report()
			if err != nil {
				return nil //nolint:nilerr // no frames yet, so nothing to lose
			}
			if fallback != nil {
				if failed = fallback.save(&run, false); failed == nil {
					written = []string{fallback.path}
				}
			}
			for _, f := range files {
				err := writeFile(f.path, report.OfRun(&run), f.format)
				if err == nil && !slices.Contains(written, f.path) {
					written = append(written, f.path)
				}
				failed = cmp.Or(err, failed)
			}
			return failed
		}))
	}
	return written
}
