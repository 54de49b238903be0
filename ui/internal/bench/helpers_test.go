//go:build unix

package bench

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestWhatACommandLeavesRunningIsStopped(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := syscall.Mkfifo("pipe", 0o600); err != nil {
		t.Fatal(err)
	}
	h := helpers{log: filepath.Join(t.TempDir(), "run.log"), env: []string{"FRAMETOP_RUN=4"}}
	err := h.run(t.Context(), "it", "sleep 3000 >pipe & echo one; echo run $FRAMETOP_RUN >&2; exit 7")
	if err == nil || !strings.HasSuffix(err.Error(), "(exit status 7): run 4") {
		t.Errorf("the error is %v", err)
	}
	pipe, err := os.Open("pipe")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = pipe.Close() }()
	h.stop()
	if _, err := io.ReadAll(pipe); err != nil { // it ends when sleep does
		t.Error(err)
	}
}
