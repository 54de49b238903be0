package outfile

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/natefinch/atomic"

	"frametop/stats/result"
	"frametop/ui/report"
)

func TestFileThatAReaderHoldsOpen(t *testing.T) {
	defer func() { replaceFile = atomic.ReplaceFile }()
	for refusals, want := range map[int]string{2: "run.json", 100: "run-2.json"} {
		t.Chdir(t.TempDir())
		replaceFile = func(from, to string) error {
			refusals--
			if refusals >= 0 {
				return fs.ErrPermission
			}
			return atomic.ReplaceFile(from, to)
		}
		synctest.Test(t, func(t *testing.T) {
			if err := os.WriteFile("run.json", []byte("old"), 0o600); err != nil {
				t.Fatal(err)
			}
			written, err := WriteAll([]File{{Path: "run.json", Format: report.JSON}}, report.OfRun(&result.Summarized{}))
			drafts, _ := filepath.Glob("*.tmp")
			if data, _ := os.ReadFile(want); err != nil || written[0] != want || !json.Valid(data) || len(drafts) > 0 {
				t.Errorf("%v: wrote %q, with %q; left %q", err, written, data, drafts)
			}
		})
	}
}
