package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"frametop/device/sim"
)

func TestPatternsAreExpandedWithoutAShell(t *testing.T) {
	t.Chdir(t.TempDir())
	offline(t, "--demo=smooth --duration 3s -o run.json").wants(exitDone)
	for _, folder := range []string{"nights/n1", "nights/n2", "nights/.hidden", "nights/n[1]"} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
		writeFile(t, folder+"/run.json", textOf(t, "run.json"))
	}
	writeFile(t, "nights/notes.txt", "")
	for pattern, want := range map[string]string{
		"nights/*":          "nights/n1 nights/n2 nights/n[1] nights/notes.txt",
		"nights/*/":         "nights/n1 nights/n2 nights/n[1]",
		"nights/.h*":        "nights/.hidden",
		"nights/*/run.json": "nights/n1/run.json nights/n2/run.json nights/n[1]/run.json",
		"nights/n[1]":       "nights/n[1]",
		"nights/n[2]":       "nights/n2",
		"nights/[":          "nights/[",
	} {
		if got := filepath.ToSlash(strings.Join(expandPatterns([]string{pattern}), " ")); got != want {
			t.Errorf("%s gives %s", pattern, got)
		}
	}
	offline(t, "trend nights").wants(exitDone, `give "nights/*".`)
	offline(t, "trend nights/n? --format csv").wants(exitDone, ",n1,", ",n2,")
	offline(t, "trend days/*").wants(exitNoMeasure, "days/*: nothing matches this pattern")
	offline(t, "compare --base nights/n?/run.json --new run.json").wants(exitDone, "2 base runs · 1 new run")
	offline(t, "compare run.json nights/*/run.json").wants(exitDone, "1 base run · 3 new runs")
	offline(t, "compare nights/n?").wants(exitDone, "1 base run · 1 new run")
	offline(t, "compare --base nights/n?,nights/n1 --new run.json").wants(exitUsage, "given twice")
	offline(t, "compare nights/n?/run.json run.json -o nights/n1/run.json").wants(exitUsage, "would overwrite")
}

func TestAPathInAHintCanBePasted(t *testing.T) {
	want := map[string]string{
		filepath.Join("läufe", "run-1.json"): "läufe/run-1.json",
		filepath.Join("my runs", "a.json"):   `"my runs/a.json"`,
		"R&D's,1.json":                       `"R&D's,1.json"`,
		"-a.json":                            "./-a.json",
		"$HOME.json":                         `'$HOME.json'`,
	}
	if runtime.GOOS == "windows" {
		want["$HOME.json"] = `"$HOME.json"`
	}
	for path, text := range want {
		if got := asArgument(path); got != text {
			t.Errorf("%s is written as %s", path, got)
		}
	}
}

func TestFoldersOfABenchmarkSuitWindows(t *testing.T) {
	t.Chdir(t.TempDir())
	const bench = "bench --demo=smooth --runs 1 --duration 3s "
	offline(t, bench+"--dir out -s 192.168.0.2:5555 --variant aux= --variant v1.= --variant v1=").wants(exitDone)
	offline(t, bench+"--dir out2 -s NUL.1").wants(exitDone)
	for _, folder := range []string{"out/192.168.0.2_5555/_aux", "out/192.168.0.2_5555/v1._", "out/192.168.0.2_5555/v1", "out2/_NUL.1"} {
		if !isFile(folder + "/run-1.json") {
			t.Errorf("%s has no run", folder)
		}
	}
	offline(t, bench+"--dir out3 --variant aux= --variant _AUX=").wants(exitUsage, "a name of its own")
}

func TestTheSystemsOwnClosedPipeIsNoError(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = reader.Close()
	_, left := writer.WriteString("text")
	if left == nil || unlessReaderLeft(left) != nil {
		t.Errorf("a write gives %#v", left)
	}
	_ = writer.Close()
	if _, err := writer.WriteString("text"); unlessReaderLeft(err) == nil {
		t.Error("another error was dropped")
	}
}

func TestAWindowOfItsOwnStaysOpenUntilEnterOrASignal(t *testing.T) {
	for _, ending := range []string{"Enter", "a signal"} {
		bubble(t, func(t *testing.T, env *Env, _, stderr *strings.Builder) {
			ctx, signal := context.WithCancel(t.Context())
			defer signal()
			input, keys := io.Pipe()
			defer func() { _ = keys.Close() }()
			env.Stdin, env.OwnWindow = input, true
			code := make(chan int, 1)
			go func() { code <- Run(ctx, []string{"--nonsense"}, *env) }()
			synctest.Wait()
			if _, after, _ := strings.Cut(stderr.String(), "unknown flag"); len(code) > 0 || !strings.Contains(after, "Press Enter") {
				t.Fatalf("it did not wait after the error:\n%s", stderr)
			}
			if ending == "Enter" {
				_, _ = io.WriteString(keys, "\r\n")
			} else {
				signal()
			}
			if got := <-code; got != exitUsage {
				t.Errorf("after %s, the exit code is %d", ending, got)
			}
		})
	}
}

func TestACheckIsNeverLostOnTheCommandLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for n, scenario := range []string{"smooth", "cpu-bound"} {
		offline(t, fmt.Sprintf("bench --demo=%s --dir nights/%d --runs 1 --duration 3s --tag commit=c%[2]d", scenario, n)).wants(exitDone)
	}
	offline(t, "trend nights --check").wants(exitUsage, `give "nights/*"`)
	offline(t, "trend nights/0 --check").wants(exitDone, "NOT CHECKED")
	offline(t, "compare nights/0 nights/1 --budget=").wants(exitUsage, "names no file")

	for tag, want := range map[string]int{`build=C:\builds" --require avg_fps>=55`: exitUsage, `play="a b" --fast`: exitDone} {
		args := []string{"--demo=cpu-bound", "--duration", "2s", "--no-snapshot", "--tag", tag}
		if code := Run(t.Context(), args, Env{Stdout: io.Discard, Stderr: io.Discard, Clock: &sim.Clock{}}); code != want {
			t.Errorf("%s: exit code %d, want %d", tag, code, want)
		}
	}
}
