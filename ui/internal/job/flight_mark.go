package job

import (
	"cmp"
	"io"

	"frametop/device/perfetto"
	"frametop/stats/maybe"
	"frametop/ui/live"
)

// markPackage notes in an excerpt whose it is, since a game's frames in a trace do not say.
func markPackage(excerpt io.Writer, old *ring, run *live.StateWithOrigin) error {
	pkg := cmp.Or(old.pkg, maybe.Value(run.Summary.Layer.Package))
	if pkg == "" {
		return nil
	}
	_, err := excerpt.Write(perfetto.PackageMark(pkg))
	return err
}
