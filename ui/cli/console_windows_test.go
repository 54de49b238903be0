package cli

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"
)

// modeSpy notes whether a console takes escapes at the time of each write.
type modeSpy struct {
	console      *os.File
	takesEscapes bool
}

func (s *modeSpy) Write(p []byte) (int, error) {
	var mode uint32
	err := windows.GetConsoleMode(windows.Handle(s.console.Fd()), &mode)
	s.takesEscapes = mode&windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING != 0
	return len(p), err
}

func TestAConsoleTakesEscapesForAsLongAsACommandRuns(t *testing.T) {
	const inOwnConsole = "FRAMETOP_TEST_CONSOLE"
	if os.Getenv(inOwnConsole) == "" { // the tests may have no console, or the user's
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), inOwnConsole+"=1")
		again.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
		if out, err := again.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
		return
	}
	console, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = console.Close() }()
	if err := windows.SetConsoleMode(windows.Handle(console.Fd()), windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_WRAP_AT_EOL_OUTPUT); err != nil {
		t.Fatal(err)
	}
	spy := &modeSpy{console: console}
	Run(t.Context(), []string{"--version"}, Env{Stdout: spy, Stderr: console})
	during := spy.takesEscapes
	if _, err := spy.Write(nil); err != nil || !during || spy.takesEscapes {
		t.Errorf("escapes during the command: %v, after it: %v; %v", during, spy.takesEscapes, err)
	}
}
