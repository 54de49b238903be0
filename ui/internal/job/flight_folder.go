package job

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"frametop/stats/maybe"
	"frametop/stats/summary"
	"frametop/stats/timeline"
	"frametop/ui/internal/outfile"
	"frametop/ui/report"
)

const (
	mostExcerptBytes = 500_000_000
	excerptsSuffix   = "-traces"
)

// excerptFolder holds a run's excerpts. It touches no file that it has not made.
type excerptFolder struct {
	path       string // empty until the first excerpt, if the summary has a default name
	summaryDir string
	mostBytes  int64

	made       []string // the folders that were not there before, innermost first
	kept       []keptExcerpt
	overflowed bool
}

type keptExcerpt struct {
	path    string
	bytes   int64
	longest time.Duration // of its hitches
}

func newExcerptFolder(p *Plan) excerptFolder {
	summaryPath := p.summaryPath()
	folder := excerptFolder{path: p.Ring.Dir, summaryDir: p.SummaryDir(), mostBytes: cmp.Or(p.Ring.MostBytes, mostExcerptBytes)}
	if folder.path == "" && summaryPath != "" {
		folder.path = strings.TrimSuffix(summaryPath, filepath.Ext(summaryPath)) + excerptsSuffix
	}
	return folder
}

// SummaryDir is the folder that the run's names of excerpts are relative to.
func (p *Plan) SummaryDir() string { return filepath.Dir(p.summaryPath()) }

// summaryPath is the JSON file, or else what stands for it. It is empty for a default name.
func (p *Plan) summaryPath() string {
	if i := slices.IndexFunc(p.Files, func(f outfile.File) bool { return f.Format == report.JSON }); i >= 0 {
		return p.Files[i].Path
	}
	switch {
	case p.DefaultFile:
		return ""
	case len(p.Files) > 0:
		return p.Files[0].Path
	}
	return p.Record
}

// create claims a file that is named after a hitch, such as hitch-02m07s-250ms.pftrace. keep or discard must follow.
func (d *excerptFolder) create(run *summary.Summary, hitch timeline.Frame) (*os.File, error) {
	if d.path == "" {
		d.path = outfile.DefaultStem(run.Layer.Package, maybe.Value(run.StartedAt)) + excerptsSuffix
	}
	if err := d.make(); err != nil {
		return nil, err
	}
	seconds := int(max(hitch.At-hitch.Time, 0).Seconds())
	name := fmt.Sprintf("hitch-%02dm%02ds-%dms", seconds/60, seconds%60, hitch.Time.Round(time.Millisecond).Milliseconds())
	file, err := outfile.CreateNumbered(filepath.Join(d.path, name), ".pftrace")
	if err != nil {
		d.removeIfEmpty()
		return nil, &os.PathError{Op: "create", Path: d.path, Err: cmp.Or(errors.Unwrap(err), err)}
	}
	return file, nil
}

func (d *excerptFolder) make() error {
	for dir := filepath.Clean(d.path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
			d.made = append(d.made, dir)
		}
	}
	return os.MkdirAll(d.path, 0o777) //nolint:gosec // the umask decides
}

func (d *excerptFolder) discard(path string) {
	_ = os.Remove(path) // A file that stays is only one that no hitch names.
	d.removeIfEmpty()
}

func (d *excerptFolder) removeIfEmpty() {
	if len(d.kept) > 0 {
		return
	}
	for _, dir := range d.made {
		_ = os.Remove(dir) // It fails for a folder that holds anything.
	}
	d.made = nil
}

// keep makes room for an excerpt, and returns the names that a summary uses. The name is empty if the excerpt itself had to go.
func (d *excerptFolder) keep(path string, longest time.Duration) (name string, removed []string) {
	added := keptExcerpt{path: path, longest: longest}
	if info, err := os.Stat(path); err == nil {
		added.bytes = info.Size()
	}
	d.kept = append(d.kept, added)
	slices.SortStableFunc(d.kept, func(a, b keptExcerpt) int { return cmp.Compare(b.longest, a.longest) })
	name = d.nameOf(path)
	for d.bytes() > d.mostBytes {
		shortest := d.kept[len(d.kept)-1]
		d.kept = d.kept[:len(d.kept)-1]
		d.overflowed = true
		d.discard(shortest.path)
		if shortest.path == path {
			name = ""
		} else {
			removed = append(removed, d.nameOf(shortest.path))
		}
	}
	return name, removed
}

func (d *excerptFolder) bytes() (total int64) {
	for _, e := range d.kept {
		total += e.bytes
	}
	return total
}

// nameOf is relative to the summary.
func (d *excerptFolder) nameOf(path string) string { return report.Rebase(path, ".", d.summaryDir) }
