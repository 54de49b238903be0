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
	"strings"

	"frametop/device/source"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/ui/report"
)

const (
	// A file this long takes a noticeable time.
	progressFrom = 32 << 20
	maxPiped     = 4 << 30
)

// input is a file that can be read more than once, as a trace is.
type input struct {
	*os.File
	size      int64
	temporary bool
}

func (in input) close() {
	_ = in.Close() // it was only read
	if in.temporary {
		_ = os.Remove(in.Name())
	}
}

// openInput copies standard input, or any other pipe, to a temporary file.
func openInput(ctx context.Context, env *Env, path string) (input, error) {
	pipe := env.Stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return input{}, err
		}
		info, err := f.Stat()
		if err == nil && info.Mode().IsRegular() {
			return input{File: f, size: info.Size()}, nil
		}
		defer input{File: f}.close()
		pipe = f
		if err == nil && info.IsDir() {
			return input{}, errors.New("it is a folder, not a file")
		}
	}
	f, err := os.CreateTemp("", "frametop-")
	if err != nil {
		return input{}, err
	}
	// Where an open file can be removed, nothing is left behind however the process ends.
	in := input{File: f, temporary: os.Remove(f.Name()) != nil}
	copied := make(chan error, 1)
	go func() {
		_, err := io.CopyN(f, pipe, maxPiped)
		copied <- err
	}()
	select {
	case <-ctx.Done():
		err = report.ErrInterrupted
	case err = <-copied:
	}
	if !errors.Is(err, io.EOF) {
		in.close()
		return input{}, cmp.Or(err, fmt.Errorf("the input is over the limit of %d GiB for a pipe; name a file", maxPiped>>30))
	}
	in.size, err = f.Seek(0, io.SeekCurrent)
	if err == nil {
		_, err = f.Seek(0, io.SeekStart)
	}
	return in, err
}

// watchedInput stops reading when the context ends, and draws a progress bar for a long file.
type watchedInput struct {
	file   io.ReadSeeker
	ctx    context.Context //nolint:containedctx // Read takes none
	line   statusLine
	name   string
	size   int64
	offset int64
	pass   int
	drawn  int64
}

func (w *watchedInput) Read(p []byte) (int, error) {
	if w.ctx.Err() != nil {
		return 0, report.ErrInterrupted
	}
	n, err := w.file.Read(p)
	const cells = 25
	w.offset += int64(n)
	if done := min(cells*w.offset/max(w.size, 1), cells); w.size >= progressFrom && done != w.drawn && w.line.inPlace() {
		w.drawn = done
		what := "Reading"
		if w.pass > 1 {
			what = "Slices of"
		}
		bar := strings.Repeat("█", int(done)) + strings.Repeat("░", int(cells-done))
		w.line.show(fmt.Sprintf("%s %3d%% %s %s", bar, 100*done/cells, what, w.name))
	}
	return n, err
}

func (w *watchedInput) Seek(offset int64, whence int) (_ int64, err error) {
	w.pass++
	w.offset, err = w.file.Seek(offset, whence)
	return w.offset, err
}

func inputName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// folderOf is what the paths in a file are relative to. For a pipe, that is the working directory.
func folderOf(path string) string {
	if !isFile(path) {
		return "."
	}
	return filepath.Dir(path)
}

// inFile puts the file's name before an error, once.
func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == path {
		err = e.Err
		if isPattern(path) && len(matchesOf(path)) == 0 { // Windows would call the name invalid
			err = errors.New("nothing matches this pattern")
		}
	}
	return fmt.Errorf("%s: %w", inputName(path), err)
}

// readInput gives a file to read, with a progress bar. It does not outlast a signal.
func readInput[T any](ctx context.Context, env *Env, path string, read func(io.ReadSeeker) (T, error)) (result T, _ error) {
	results := make(chan T, 1)
	err := promptly(ctx, func() error {
		in, err := openInput(ctx, env, path)
		if err != nil {
			return err
		}
		defer in.close()
		watched := &watchedInput{file: in, ctx: ctx, line: statusLine{env: env}, name: filepath.Base(inputName(path)), size: in.size}
		defer watched.line.clear()
		got, err := read(watched)
		results <- got
		return err
	})
	select {
	case result = <-results:
	default:
	}
	return result, inFile(path, err)
}

// load reads any file that frametop knows.
func load(ctx context.Context, env *Env, path string, opts sample.Options) (result.Summarized, error) {
	return readInput(ctx, env, path, func(file io.ReadSeeker) (result.Summarized, error) { return source.Load(file, opts) })
}
