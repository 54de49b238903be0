package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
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
	testscript.Main(m, map[string]func(){
		realProgram: main,
		"frametop": func() {
			env := cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Clock: &sim.Clock{}}
			os.Exit(cli.Run(context.Background(), os.Args[1:], env))
		},
	})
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

// The commands run as they stand in the docs, but for the demo in place of the phones and for shorter runs.
func TestCIRecipe(t *testing.T) {
	page, err := os.ReadFile("docs/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```|run: \\|\n(.*?)\n      -").FindAllStringSubmatch(string(page), -1)
	if len(blocks) != 4 {
		t.Fatalf("docs/ci.md has %d scripts", len(blocks))
	}
	script := `mkdir bin
cp adb bin/adb
chmod 755 bin/adb
env PATH=$WORK/bin${:}$PATH HOME=$WORK GITHUB_SHA=c0ffee GITHUB_STEP_SUMMARY=page.md
env SCENARIO=smooth
exec sh -e 0.sh
grep 'DEMO2 change against main: No significant change' results/report.md
grep -count=10 'DEMO2 install -r -d' installed
rm results
env GITHUB_RUN_NUMBER=1 GITHUB_RUN_ATTEMPT=1
exec sh -e 2.sh
exec sh -e 3.sh
rm results
env SCENARIO=slow GITHUB_RUN_NUMBER=2
! exec sh -e 2.sh
! exec sh -e 3.sh
grep '<failure' results/junit.xml
grep 'slow\\?_20fps' page.md
grep 'Not met: .*headroom' page.md
grep 'frametop trend' page.md
exists results/trend.html
env GITHUB_RUN_ATTEMPT=2
! exec sh -e 3.sh
exists nights/2-1/report.md nights/2-2/report.md
! exists nights/2-1/results nights/2-2/results
exec frametop --demo --duration 20s --log-markers -o before.json -o after.json
mkdir last-night tonight
cp before.json last-night
cp after.json tonight
exec sh -e 1.sh
exits 3 report before.json --budget docs.toml
stderr 'FAIL  scene = "loading"'
-- adb --
#!/bin/sh
echo "$ANDROID_SERIAL $*" >> installed
`
	for i, block := range blocks {
		script += fmt.Sprintf("-- %d.sh --\n%s\n", i, block[1]+block[2])
	}
	budgets := regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	script += "-- docs.toml --\n" + budgets[0][1] + "-- budget.toml --\n" + budgets[1][1]
	script = strings.NewReplacer(
		"frametop bench", "frametop bench --demo=$SCENARIO",
		"--warmup 10s --duration 1m", "--warmup 1s --duration 8s",
		"boss", "crowd",
	).Replace(script)
	path := filepath.Join(t.TempDir(), "recipe.txtar")
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		t.Fatal(err)
	}
	scripts(t, testscript.Params{Files: []string{path}})
}

// Each page's commands run in order, on the demo. TestCIRecipe has those of ci.md.
func TestDocsCommands(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range slices.DeleteFunc(pages, func(page string) bool { return filepath.Base(page) == "ci.md" }) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		var script string
		shellBlocks := strings.Join(regexp.MustCompile("(?s)```sh.*?```").FindAllString(string(text), -1), "")
		for _, line := range regexp.MustCompile(`(?m)^frametop (.*)`).FindAllStringSubmatch(shellBlocks, -1) {
			args, code := strings.ReplaceAll(line[1], "testdata", "$DATA"), "0"
			switch command, _, _ := strings.Cut(args, " "); {
			case command == "replay": // it needs a terminal, and says so only once it has read the file
				script += "exits 1 " + args + "\nstderr 'needs a terminal'\n"
				continue
			case command == "bench":
				code = "3"
			case command == "--demo" && !strings.Contains(args, "--duration"):
				args += " --duration 45s"
			case (command == "trace" || command == "doctor" || command == "--package") && !strings.Contains(args, "--demo"):
				args += " --demo"
			}
			script += "exits " + code + " " + args + "\n"
			if strings.Contains(args, "--trace-over") && filepath.Base(page) == "first-stutter.md" {
				quoted := regexp.MustCompile(`(?m)^Pathfinder::\w+`).FindString(string(text))
				script += "stdout '" + cmp.Or(quoted, "the page's quotation") + "'\n"
			}
		}
		if script != "" {
			path := filepath.Join(t.TempDir(), filepath.Base(page)+".txtar")
			if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
				t.Fatal(err)
			}
			scripts(t, testscript.Params{Files: []string{path}})
		}
	}
}
