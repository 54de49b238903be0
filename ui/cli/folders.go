package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"frametop/device/source"
	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/ui/internal/outfile"
	"frametop/ui/report"
)

const summaryExt, recordingExt = ".json", ".jsonl"

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// runFiles lists the summaries and recordings in a folder and below it.
func runFiles(folder string) (paths []string, _ error) {
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, d fs.DirEntry, err error) error {
		switch ext := strings.ToLower(filepath.Ext(path)); {
		case err != nil:
			return err
		case path != "." && strings.HasPrefix(d.Name(), ".") && d.IsDir():
			return fs.SkipDir
		case !d.IsDir() && !strings.HasPrefix(d.Name(), ".") && (ext == summaryExt || ext == recordingExt):
			paths = append(paths, filepath.Join(folder, path))
		}
		return nil
	})
	return paths, inFile(folder, err)
}

// pageOf is where a benchmark puts the page of the run in a file.
func pageOf(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) + ".html" }

// pagesBeside finds the pages that lie beside the files of runs.
func pagesBeside(runs []compare.Entry) report.RunPages {
	pages := report.RunPages{}
	for _, run := range runs {
		if _, err := os.Stat(pageOf(run.Name)); err == nil {
			pages[run.Name] = pageOf(run.Name)
		}
	}
	return pages
}

// holdsRun reports whether a file is one of a folder's runs.
func holdsRun(folder, path string) bool {
	if !isFolder(folder) {
		return false
	}
	inside, _ := runFiles(folder) // if it cannot be listed, loading it says so
	if !slices.ContainsFunc(inside, func(other string) bool { return outfile.Same(path, other) }) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }() // it was only read
	_, err = source.Load(file, sample.Options{})
	return !errors.Is(err, source.ErrNoRun)
}

// loadFolder counts a run once though it has both a summary and a recording. It passes over reports and other programs' files.
func (c *choiceFlags) loadFolder(ctx context.Context, env *Env, folder string, judging compare.Options) ([]compare.Entry, error) {
	all, err := runFiles(folder)
	if err != nil {
		return nil, err
	}
	paths := coll.Without(all, func(path string) bool {
		stem, recording := strings.CutSuffix(path, recordingExt)
		return recording && slices.Contains(all, stem+summaryExt)
	})
	quiet := *env
	quiet.Stderr = io.Discard // several progress bars would fight for one line
	runs := make([]compare.Entry, len(paths))
	errs := make([]error, len(paths))
	inParallel(len(paths), func(i int) {
		runs[i], errs[i] = c.loadEntry(ctx, &quiet, paths[i], judging)
	})
	var out []compare.Entry
	for i, run := range runs {
		switch {
		case errs[i] == nil:
			out = append(out, run)
		case !errors.Is(errs[i], source.ErrNoRun):
			return nil, errs[i]
		}
	}
	return withoutTwins(out), nil
}

func inParallel(n int, work func(i int)) {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		workers.Go(func() error { work(i); return nil })
	}
	_ = workers.Wait() // none returns an error
}

// withoutTwins drops each recording whose run is there as a summary of another name.
func withoutTwins(runs []compare.Entry) []compare.Entry {
	key := func(r compare.Entry) string {
		s := &r.Summary
		return fmt.Sprint(cmp.Or(s.StartedAt, &time.Time{}).UnixMilli(), maybe.Value(s.Device.Serial), s.Source)
	}
	recorded := func(r compare.Entry) bool { return strings.EqualFold(filepath.Ext(r.Name), recordingExt) }
	summaries := map[string]int{}
	for _, r := range runs {
		if !recorded(r) {
			summaries[key(r)]++
		}
	}
	return slices.DeleteFunc(runs, func(r compare.Entry) bool {
		twin := recorded(r) && summaries[key(r)] > 0
		if twin {
			summaries[key(r)]--
		}
		return twin
	})
}

// loadSide reads files and folders.
func (c *choiceFlags) loadSide(ctx context.Context, env *Env, paths []string, judging compare.Options) (runs []compare.Entry, _ error) {
	for _, path := range paths {
		if !isFolder(path) {
			run, err := c.loadEntry(ctx, env, path, judging)
			if err != nil {
				return nil, err
			}
			runs = append(runs, run)
			continue
		}
		found, err := c.loadFolder(ctx, env, path, judging)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s holds no summary or recording", path)
		}
		runs = append(runs, found...)
	}
	return runs, nil
}
