package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/trend"
	"frametop/ui/internal/outfile"
)

// nightFolder is one argument of trend. It has no runs if it is empty, or no folder at all.
type nightFolder struct {
	trend.Night
	path  string
	info  fs.FileInfo
	lacks error // why its runs are left out, if it has any
}

// nightFolders are in the order in which they were given.
type nightFolders []nightFolder

// loadNights fails unless some folder holds a run.
func (c *choiceFlags) loadNights(ctx context.Context, env *Env, paths []string, judging compare.Options) (nightFolders, error) {
	names, err := nightNames(paths)
	if err != nil {
		return nil, err
	}
	all := make(nightFolders, len(paths))
	errs := make([]error, len(paths))
	inParallel(len(paths), func(i int) {
		info, err := os.Stat(paths[i])
		all[i] = nightFolder{Night: trend.Night{Name: names[i]}, path: paths[i], info: info}
		errs[i] = inFile(paths[i], err)
		if err == nil && info.IsDir() {
			all[i].Runs, errs[i] = c.loadFolder(ctx, env, paths[i], judging)
		}
		if errors.Is(errs[i], result.ErrNoSegment) { // a scene may be newer than the history
			all[i].lacks = errs[i]
			errs[i] = nil
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	if len(all.withRuns()) == 0 {
		return nil, cmp.Or(all[len(all)-1].lacks, errors.New("none of these is a folder that holds a summary or a recording"))
	}
	return all, nil
}

// nightNames are the folders' own names, or their paths where those are not unique.
func nightNames(paths []string) ([]string, error) {
	names := make([]string, len(paths))
	uses := map[string]int{}
	for i, path := range paths {
		abs, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		names[i] = filepath.Base(abs)
		uses[names[i]]++
	}
	for i, path := range paths {
		if uses[names[i]] == 1 {
			continue
		}
		if slices.ContainsFunc(paths[:i], func(other string) bool { return outfile.Same(path, other) }) {
			return nil, usagef("%s is given twice, which would pass one night off as several", path)
		}
		names[i] = filepath.Clean(path)
	}
	return names, nil
}

func (all nightFolders) withRuns() (nights []trend.Night) {
	for _, f := range all {
		if len(f.Runs) > 0 {
			nights = append(nights, f.Night)
		}
	}
	return nights
}

func (all nightFolders) warnings() (out []string) {
	for _, f := range all {
		if f.lacks != nil {
			out = append(out, fmt.Sprintf("%s is left out: %v.", f.path, f.lacks))
		} else if len(f.Runs) == 0 {
			out = append(out, fmt.Sprintf("%s is no folder of runs, and is left out.", f.path))
		}
	}
	if len(all) == 1 {
		out = append(out, fmt.Sprintf("Each folder is one point. If the nights lie within this one, give %s.", allWithin(all[0].path)))
	}
	return out
}

// allWithin is the argument that names each night in a folder.
func allWithin(folder string) string { return asArgument(filepath.Join(folder, "*")) }

// isOneFolderOfSeveralNights holds for the folder above the nights. Taken for one night, it could never fail a check.
func (all nightFolders) isOneFolderOfSeveralNights() bool {
	const longestNight = 18 * time.Hour
	if len(all) != 1 {
		return false
	}
	first := all[0].Runs[0].Summary
	return slices.ContainsFunc(all[0].Runs, func(run compare.Entry) bool {
		apart := maybe.Value(run.Summary.StartedAt).Sub(maybe.Value(first.StartedAt)).Abs()
		return apart > longestNight || run.Summary.Tags["commit"] != first.Tags["commit"]
	})
}

// emptyLast names a folder without runs that comes after all the others: a night on which the benchmark gave nothing.
// With no run to date it, it is placed by its name if the nights are numbered. Otherwise it must be the last given, or the last changed.
func (all nightFolders) emptyLast() string {
	dated := coll.Without(all, func(f nightFolder) bool { return len(f.Runs) == 0 })
	slices.SortStableFunc(dated, func(a, b nightFolder) int { return maybe.Value(a.Start()).Compare(maybe.Value(b.Start())) })
	newest := dated[len(dated)-1]
	namesFollowTime := slices.IsSortedFunc(dated, byNumberedName)

	for i, f := range slices.Backward(all) {
		if len(f.Runs) > 0 || !f.info.IsDir() {
			continue
		}
		isLast := i == len(all)-1 || f.info.ModTime().After(newest.info.ModTime())
		if namesFollowTime && digits.ReplaceAllString(f.Name, "0") == digits.ReplaceAllString(newest.Name, "0") {
			isLast = byNumberedName(f, newest) > 0
		}
		if isLast {
			return f.Name
		}
	}
	return ""
}

var digits = regexp.MustCompile(`\d+`)

// byNumberedName puts night-9 before night-10.
func byNumberedName(a, b nightFolder) int {
	padded := func(name string) string {
		return digits.ReplaceAllStringFunc(name, func(number string) string { return fmt.Sprintf("%020s", number) })
	}
	return cmp.Compare(padded(a.Name), padded(b.Name))
}
