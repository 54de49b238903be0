//go:build unix

package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"frametop/ui/report"
)

const someDump = "layerName = a.b/c\n16ms=500\n"

func inFolderWithDump(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("dump.txt", []byte(someDump), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestRedirectedInputIsNotOverwritten(t *testing.T) {
	inFolderWithDump(t)
	in, err := os.Open("dump.txt")
	if err != nil {
		t.Fatal(err)
	}
	code := Run(t.Context(), strings.Fields("report - -o dump.txt"), Env{Stdin: in, Stdout: io.Discard, Stderr: io.Discard})
	if data, _ := os.ReadFile("dump.txt"); code != exitUsage || string(data) != someDump || in.Close() != nil {
		t.Errorf("exit code %d, and the file holds %q", code, data)
	}
}

func TestOutputFollowsLinksAndTheUmask(t *testing.T) {
	inFolderWithDump(t)
	if err := errors.Join(os.Mkdir("real", 0o700), os.Symlink("real/run.json", "run.json")); err != nil {
		t.Fatal(err)
	}
	defer syscall.Umask(syscall.Umask(0o027))
	for range 2 { // the second time, the file exists and keeps its mode
		offline(t, "report dump.txt -o run.json").wants(exitDone)
		link, _ := os.Lstat("run.json")
		file, err := os.Stat("real/run.json")
		if err != nil || file.Mode() != 0o640 || link.Mode().IsRegular() {
			t.Fatalf("%v: the file is %v, the link %v", err, file, link.Mode())
		}
		syscall.Umask(0)
	}
}

func TestSignalStopsWorkThatDoesNotLook(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithTimeout(t.Context(), sec)
		defer stop()
		began, release := time.Now(), make(chan struct{})
		defer close(release)
		err := promptly(ctx, func() error { <-release; return nil })
		if !errors.Is(err, report.ErrInterrupted) || time.Since(began) > 3*sec {
			t.Errorf("%v after %v", err, time.Since(began))
		}
	})
}
