package main

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"frametop/device/sim"
	"frametop/ui/cli"
)

// realProgram is the test binary's name for main itself. In scripts, frametop runs on a clock that never waits.
const realProgram = "frametop-real"

func TestMain(m *testing.M) {
	// The race detector would sleep for a second at the end of each command.
	if err := os.Setenv("GORACE", "atexit_sleep_ms=0"); err != nil {
		panic(err)
	}
	programs := map[string]func(){
		realProgram: main,
		"frametop": func() {
			env := cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Clock: &sim.Clock{}}
			os.Exit(cli.Run(context.Background(), os.Args[1:], env))
		},
	}
	maps.Copy(programs, standIns)
	testscript.Main(m, programs)
}

func scripts(t *testing.T, params testscript.Params) {
	t.Helper()
	data, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("DATA", data)
		return nil
	}
	params.Cmds = map[string]func(*testscript.TestScript, bool, []string){
		// exits CODE ARGS runs frametop and checks its exit code.
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			code := 0
			if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("frametop", args[1:]...)); ok {
				code = exit.ExitCode()
			}
			if strconv.Itoa(code) != args[0] {
				ts.Fatalf("exit code %d, want %s", code, args[0])
			}
		},
	}
	testscript.Run(t, params)
}

func TestScripts(t *testing.T) { scripts(t, testscript.Params{Dir: "testdata/scripts"}) }
