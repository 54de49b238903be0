// Package outfile writes results so that no reader or crash meets half of one, and nothing is overwritten by chance.
package outfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"frametop/ui/internal/guard"
	"frametop/ui/report"
)

// File is a place for a report.
type File struct {
	Path   string
	Format report.Format
	Every  time.Duration // if set, a run's CSV has a row for each such time
}

// fileMode is that of a new file, before the umask.
const fileMode = 0o666

// Same reports whether two paths name one file, which need not exist yet.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	absA, errA := filepath.Abs(target(a))
	absB, errB := filepath.Abs(target(b))
	return errA == nil && errB == nil && absA == absB
}

// target follows links, which replacing the file would otherwise break. The last may point to no file yet.
func target(path string) string {
	const mostLinks = 40
	for range mostLinks {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			next = filepath.Join(filepath.Dir(path), next)
		}
		path = next
	}
	return path
}

// CannotWrite leaves out the name of any temporary file.
func CannotWrite(path string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// createDraft makes the temporary file that will replace path, with that file's mode if it exists.
func createDraft(path string) (*os.File, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	}
	name := fmt.Sprintf("%.100s.%.8s.tmp", filepath.Base(path), rand.Text())
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err == nil && info != nil {
		_ = draft.Chmod(info.Mode().Perm()) // some file systems have no modes
	}
	return draft, err
}

// CheckWritable tries what Write will need, and leaves nothing behind.
func CheckWritable(path string) error {
	draft, err := createDraft(target(path))
	if err != nil {
		return CannotWrite(path, err)
	}
	if err := errors.Join(draft.Close(), os.Remove(draft.Name())); err != nil {
		return err
	}
	// Replacing a read-only file would work, but is not what its owner wants.
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrPermission) {
		return CannotWrite(path, err)
	} else if err == nil {
		_ = f.Close() // nothing was written
	}
	return nil
}

// ErrHeld is for a file that was written, but could not take the place of the old one.
var ErrHeld = errors.New("another program may have it open")

// replaceFile is a variable for tests: only Windows refuses to replace a file that a reader has open.
var replaceFile = atomic.ReplaceFile

func (f File) fill(to io.Writer, r report.Report) error {
	return r.In(filepath.Dir(f.Path)).Every(f.Every).Write(to, f.Format)
}

// Write replaces a file in one step, so that a reader or a crash never meets half of it.
func (f File) Write(r report.Report) error {
	path := f.Path
	const tries, wait = 6, 100 * time.Millisecond
	resolved := target(path)
	draft, err := createDraft(resolved)
	if err != nil {
		return CannotWrite(path, err)
	}
	err = guard.Call(func() error { return f.fill(draft, r) })
	err = cmp.Or(err, draft.Sync(), draft.Close())
	if err == nil {
		err = replaceFile(draft.Name(), resolved)
		for try := 1; err != nil && try < tries; try++ {
			time.Sleep(wait)
			err = replaceFile(draft.Name(), resolved)
		}
		if err == nil {
			return nil
		}
		err = fmt.Errorf("%w (%w)", ErrHeld, cmp.Or(errors.Unwrap(err), err))
	}
	_ = os.Remove(draft.Name()) // the error that matters is the first
	return CannotWrite(path, err)
}

// writeOrAside is Write for a result that must not be lost. If the file is held, it takes a new name. It returns the name.
func (f File) writeOrAside(r report.Report) (string, error) {
	held := f.Write(r)
	if !errors.Is(held, ErrHeld) {
		return f.Path, held
	}
	ext := filepath.Ext(f.Path)
	aside, err := CreateNumbered(strings.TrimSuffix(f.Path, ext), ext)
	if err != nil {
		return "", errors.Join(held, err)
	}
	return aside.Name(), cmp.Or(f.fill(aside, r), aside.Close())
}

// WriteAll writes a result into each file, and returns their names. One failure stops nothing else.
func WriteAll(files []File, r report.Report) (written []string, failed error) {
	for _, f := range files {
		path, err := f.writeOrAside(r)
		if err == nil {
			written = append(written, path)
		}
		failed = errors.Join(failed, err)
	}
	return written, failed
}

// Remove removes the file, and leaves any link to it.
func (f File) Remove() error { return os.Remove(target(f.Path)) }

// SaveNew writes a JSON summary under a default name, which it returns.
func SaveNew(run report.Report, now time.Time) (string, error) {
	f, err := CreateDefault(run.Run().Summary.Layer.Package, now, ".json")
	if err != nil {
		return "", err
	}
	if err := errors.Join(f.Close(), File{Path: f.Name(), Format: report.JSON}.Write(run)); err != nil {
		return "", errors.Join(err, os.Remove(f.Name()))
	}
	return f.Name(), nil
}

// CreateNew never opens a file that exists.
func CreateNew(path string) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return nil, CannotWrite(path, err)
	}
	return f, nil
}

var notInFileName = regexp.MustCompile(`[^\w.]+`)

// CreateDefault claims frametop-<package>-<time><ext> in the working directory, with a number if that is taken.
func CreateDefault(pkg *string, now time.Time, ext string) (*os.File, error) {
	return CreateNumbered(DefaultStem(pkg, now), ext)
}

// DefaultStem is frametop-<package>-<time>.
func DefaultStem(pkg *string, now time.Time) string {
	name := notInFileName.ReplaceAllString(*cmp.Or(pkg, new("layer")), "_")
	return fmt.Sprintf("frametop-%.120s-%s", name, now.Format("20060102-150405"))
}

// CreateNumbered claims stem+ext, with a number between them if that is taken.
func CreateNumbered(stem, ext string) (*os.File, error) {
	path := stem + ext
	for n := 2; ; n++ {
		f, err := CreateNew(path)
		if !errors.Is(err, fs.ErrExist) {
			return f, err
		}
		path = fmt.Sprintf("%s-%d%s", stem, n, ext)
	}
}
