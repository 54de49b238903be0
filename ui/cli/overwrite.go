package cli

import (
	"io"
	"os"

	"frametop/device/perfetto"
	"frametop/ui/internal/outfile"
	"frametop/ui/report"
)

// checkOverwrite refuses an output that would replace a captured trace, a file in keep, or a run in a folder in keep.
func checkOverwrite(env *Env, path string, format report.Format, keep []string) error {
	if format == report.Perfetto && isCaptured(path) {
		return usagef("-o %s would overwrite a trace that was captured on a phone", path)
	}
	for _, other := range keep {
		if outfile.Same(path, other) || other == "-" && env.readsFrom(path) {
			return usagef("-o %s would overwrite %s", path, inputName(other))
		}
		if holdsRun(other, path) {
			return usagef("-o %s would overwrite a run in %s", path, other)
		}
	}
	return nil
}

// isCaptured reports whether a file is a trace that cannot be made again.
func isCaptured(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = f.Close() }() // it was only read
	head, _ := io.ReadAll(io.LimitReader(f, 64<<10))
	return perfetto.IsTrace(head) && !perfetto.IsExport(head)
}

// readsFrom reports whether standard input is redirected from that file.
func (e *Env) readsFrom(path string) bool {
	stdin, isFile := e.Stdin.(*os.File)
	if !isFile {
		return false
	}
	a, errA := stdin.Stat()
	b, errB := os.Stat(path)
	return errA == nil && errB == nil && os.SameFile(a, b)
}
