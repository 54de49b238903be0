package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// standIns are further names of the test binary, under which it plays a program of Windows.
var standIns = map[string]func(){
	// adb.exe writes text with CRLF, and only the output of exec-out as it is.
	"adb-crlf": func() {
		if slices.Contains(os.Args, "exec-out") {
			passOn("adb", os.Stdout)
		} else {
			passOn("adb", crlfWriter{os.Stdout})
		}
	},
	// A program knows of a double click by the name of its parent.
	"explorer": func() { passOn(realProgram, os.Stdout) },
}

// passOn runs a program with this one's arguments and input.
func passOn(program string, stdout io.Writer) {
	cmd := exec.Command(program, os.Args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type crlfWriter struct{ to io.Writer }

func (w crlfWriter) Write(p []byte) (int, error) {
	_, err := w.to.Write(bytes.ReplaceAll(p, []byte("\n"), []byte("\r\n")))
	return len(p), err
}

func TestADoubleClickRunsAndThenWaits(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("only Windows gives a program a window of its own")
	}
	for parent, wantsWait := range map[string]bool{"explorer": true, realProgram: false} {
		out, err := exec.CommandContext(t.Context(), parent, "--version").CombinedOutput()
		if err != nil || !strings.Contains(string(out), "frametop version") || strings.Contains(string(out), "Press Enter") != wantsWait {
			t.Errorf("through %s: %v\n%s", parent, err, out)
		}
	}
}
