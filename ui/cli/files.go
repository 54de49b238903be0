package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/natefinch/atomic"

	"frametop/ui/live"
	"frametop/ui/report"
)

const fileMode = 0o644

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	absA, errA := filepath.Abs(a)
	absB, errB := filepath.Abs(b)
	return errA == nil && errB == nil && absA == absB
}

// target follows a link, which replacing the file would otherwise break.
func target(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// cannotWrite leaves out the name of any temporary file.
func cannotWrite(path string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// checkWritable tries what writeFile will need, and leaves nothing behind.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return cannotWrite(path, errors.New("it is not a regular file"))
		}
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return cannotWrite(path, err)
		}
		_ = f.Close() // nothing was written
	}
	resolved := target(path)
	probe, err := os.CreateTemp(filepath.Dir(resolved), filepath.Base(resolved))
	if err != nil {
		return cannotWrite(path, err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// writeFile replaces a file in one step, so that a reader or a crash never meets half of it.
func writeFile(path string, r report.Report, format report.Format) error {
	if err := checkWritable(path); err != nil {
		return err
	}
	_, missing := os.Stat(path)
	content, w := io.Pipe()
	go func() { w.CloseWithError(live.Guard(func() error { return r(w, format) })) }()
	err := atomic.WriteFile(target(path), content)
	_ = content.Close() // ends the writer, if it was cut short
	if err != nil {
		return cannotWrite(path, err)
	}
	if missing != nil {
		_ = os.Chmod(path, fileMode) // it has a temporary file's mode; some file systems have none to set
	}
	return nil
}

// createNew never opens a file that exists.
func createNew(path string) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	return f, nil
}

var notInFileName = regexp.MustCompile(`[^\w.]+`)

// createDefault claims frametop-<package>-<time><ext> in the working directory, with a number if that is taken.
func createDefault(pkg *string, now time.Time, ext string) (*os.File, error) {
	name := notInFileName.ReplaceAllString(*cmp.Or(pkg, new("layer")), "_")
	stem := fmt.Sprintf("frametop-%.120s-%s", name, now.Format("20060102-150405"))
	path := stem + ext
	for n := 2; ; n++ {
		f, err := createNew(path)
		if !errors.Is(err, fs.ErrExist) {
			return f, err
		}
		path = fmt.Sprintf("%s-%d%s", stem, n, ext)
	}
}
