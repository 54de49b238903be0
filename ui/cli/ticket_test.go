package cli

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/link"
	"frametop/device/sim"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

// addNotes appends notes to a recording, as the key does.
func addNotes(t *testing.T, path string, notes map[time.Duration]string) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(textOf(t, path)), "\n")
	for at, text := range notes {
		line := fmt.Sprintf(`{"us":%[1]d,"events":[{"kind":"note","text":%[2]q,"since":%[1]d}]}`, at.Microseconds(), text)
		lines = slices.Insert(lines, len(lines)-1, line)
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestATicketOpensWithTheCrashAndTellsEachFactOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	crashing := play{phone: ending(12*sec, sim.Layer{Exit: sim.NativeCrash}), at: happenings{2 * sec: logs("frametop: boss")}}
	crashing.run(t, "--duration 25s --record run.jsonl -o run.json").wants(exitDone)
	addNotes(t, "run.jsonl", map[time.Duration]string{4 * sec: "the *door* sticks", 14 * sec: "gone as the wave came"})

	ticket := offline(t, "report run.jsonl --format ticket -o run.json -o run.md -o run.ticket.md").wants(exitDone, `the \*door\* sticks`).stdout
	if title, _, _ := strings.Cut(ticket, "\n"); title != `## Crash: SIGSEGV in Spawner::SpawnWave, at 00:11 in "boss"` {
		t.Errorf("the title is %s", title)
	}
	if textOf(t, "run.ticket.md") != ticket || offline(t, "report run.json --format ticket").stdout != ticket {
		t.Error("the file, or the ticket of the summary, differs from what was printed")
	}
	for name, text := range map[string]string{"ticket": ticket, "Markdown": textOf(t, "run.md")} {
		opening, _, hasBacktrace := strings.Cut(text, "### Backtrace")
		once := []int{strings.Count(opening, "SIGSEGV"), strings.Count(text, "sticks"), strings.Count(text, "wave came")}
		if !hasBacktrace || slices.Max(once) != 1 || slices.Min(once) != 1 || strings.Contains(opening, "pause") {
			t.Errorf("the %s:\n%s", name, text)
		}
	}
	if !strings.Contains(textOf(t, "run.md"), `SpawnWave. Note at 00:14: "gone`) {
		t.Error("the note is not beside its crash")
	}
	s := saved(t)
	if want := []summary.Note{{AtS: 4, Text: "the *door* sticks"}, {AtS: 14, Text: "gone as the wave came"}}; !slices.Equal(s.Notes, want) {
		t.Errorf("notes: %v", s.Notes)
	}
	wantsSegments(t, s, "start,boss", 0, 2)
	offline(t, "report run.jsonl --to 8s -o run.json").wants(exitDone, "sticks")
	if notes := saved(t).Notes; len(notes) != 1 {
		t.Errorf("a part has the notes %v", notes)
	}
	offline(t, "compare run.jsonl run.jsonl --format ticket").wants(exitUsage, "takes one run")
}

func TestATicketIsShortAndLosesNoNote(t *testing.T) {
	t.Chdir(t.TempDir())
	offline(t, "--demo --duration 100s --record run.jsonl -o run.json").wants(exitDone)
	notes := map[time.Duration]string{}
	for n := range 40 {
		notes[time.Duration(n)*2*sec+sec] = fmt.Sprintf("remark %d.", n)
	}
	addNotes(t, "run.jsonl", notes)
	ticket := offline(t, "report run.jsonl --format ticket").wants(exitDone, `in "crowd"`, "Demo phone", "1.4.0", "simulated", "3. At").stdout
	opening, _, _ := strings.Cut(ticket, "### More notes")
	if strings.Count(opening, "\n") > 25 || strings.Contains(opening, "4. At") || strings.Count(ticket, "remark") != len(notes) {
		t.Error(ticket)
	}
}

func TestCrashesThatAreAlikeAreToldOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: ending(3*sec, sim.Layer{Exit: sim.NativeCrash})}.run(t, "--duration 10s -o run.json").wants(exitDone)
	edit(t, "run.json", func(s *summary.Summary) {
		first := s.Exits[0]
		for n, function := range []string{"SpawnWave", "Bake", "SpawnWave", "Cull", "Drop"} {
			again := first
			again.AtS = float64(4 + n)
			again.Backtrace = strings.Split(strings.ReplaceAll(strings.Join(first.Backtrace, "\n"), "SpawnWave", function), "\n")
			s.Exits = append(s.Exits, again)
		}
		s.SetExits(s.Exits)
		s.Verdict = nil
	})
	text := offline(t, "report run.json").wants(exitDone, "SpawnWave, 3 times.", "in the same way at 00:04, 00:06.", "(Spawner::Drop()").stdout
	if strings.Count(text, "Backtrace at") != 4 {
		t.Error(text)
	}
}

func TestAReportLeavesOutWhatSaysNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	late := gameThat(nil)
	late.Layers[0].Start = 2 * sec
	text := play{phone: late, at: happenings{sec: logs("frametop: menu")}}.run(t, "--duration 8s -o run.json").wants(exitDone, "menu").stdout
	for _, idle := range []string{"no frames", "Thermal status", "timestats"} {
		if strings.Contains(text, idle) {
			t.Errorf("it has %q:\n%s", idle, text)
		}
	}
	if s := saved(t); len(s.Segments) != 2 || s.Timestats == nil || s.Series["thermal_status"] == nil {
		t.Error("the JSON has lost something")
	}
	edit(t, "run.json", func(s *summary.Summary) {
		hot := s.Series["thermal_status"]
		hot.Mean, hot.Min, hot.Max, hot.Start, hot.End = 3, 3, 3, 3, 3
		s.Exact.Coverage = new(0.5)
	})
	offline(t, "report run.json").wants(exitDone, "Thermal status 3", "exact timestats (go by these)")
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) {
	return 0, &os.PathError{Op: "write", Err: closedPipeErrors[0]}
}

func TestAReaderThatLeavesIsNoError(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: gameThat(nil)}.run(t, "--duration 3s -o run.json").wants(exitDone)
	for line, want := range map[string]int{"report run.json": exitDone, "layers run.json": exitDone, "report run.json --require avg_fps>90": exitMissed} {
		var stderr strings.Builder
		code := Run(t.Context(), strings.Fields(line), Env{Stdout: closedPipe{}, Stderr: &stderr, Clock: link.WallClock{}})
		if code != want || strings.Contains(stderr.String(), "pipe") {
			t.Errorf("%s: exit code %d: %s", line, code, &stderr)
		}
	}
	offline(t, "help figures").wants(exitDone, "avg_fps, avg_ms", "skin_c")
}

func TestATicketsTitleIsOfTheWorstFault(t *testing.T) {
	t.Chdir(t.TempDir())
	titleIs := func(want string) {
		t.Helper()
		if title, _, _ := strings.Cut(textOf(t, "run.ticket.md"), "\n"); !strings.HasPrefix(title, "## "+want) {
			t.Errorf("the title is %s, want %s", title, want)
		}
	}
	const out = " -o run.ticket.md -o run.json"
	play{phone: gameThat(nil)}.run(t, "--duration 5s --require avg_fps>=100"+out).wants(exitMissed)
	titleIs("Failed check: avg")
	play{phone: gameThat(map[int]int{90: 3})}.run(t, "--duration 20s"+out).wants(exitDone)
	titleIs("Good, but for 50 ms hitch")
	play{phone: ending(4*sec, sim.Layer{}), at: happenings{3 * sec: logs("frametop: loading")}}.run(t, "--duration 20s"+out).wants(exitDone)
	titleIs("No frames for 16.0 s")

	inWarmUp := play{phone: ending(3*sec, sim.Layer{Exit: sim.NativeCrash}), at: happenings{sec: logs("frametop: boss")}}
	inWarmUp.run(t, "--warmup 8s --duration 5s"+out).wants(exitNoMeasure, "the game had a native crash: SIGSEGV in Spawner::SpawnWave")
	titleIs("Crash: SIGSEGV in Spawner::SpawnWave")

	play{phone: ending(6*sec, sim.Layer{Exit: sim.NativeCrash})}.run(t, "--duration 10s"+out).wants(exitDone)
	edit(t, "run.json", func(s *summary.Summary) {
		s.SetExits(append([]summary.Exit{{AtS: 2, Reason: sample.ANR}}, s.Exits...))
		s.Verdict = nil
	})
	offline(t, "report run.json -o run.ticket.md").wants(exitDone)
	titleIs("Crash: SIGSEGV")
}

func TestAGoodRunsTicketIsAboutItsFirstNote(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: gameThat(nil)}.run(t, "--duration 5s --record run.jsonl -o run.json").wants(exitDone)
	addNotes(t, "run.jsonl", map[time.Duration]string{2 * sec: "boss flickers", 3 * sec: "again"})
	ticket := offline(t, "report run.jsonl --format ticket").wants(exitDone, "- At 00:03: again").stdout
	if !strings.HasPrefix(ticket, "## At 00:02: boss flickers\n") || strings.Count(ticket, "flickers") != 1 {
		t.Error(ticket)
	}
}

func TestASummarysPageHasThePicturesOfItsRecording(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: gameThat(nil)}.run(t, "--duration 4s --screenshots 1s --record run.jsonl -o run.json").wants(exitDone)
	offline(t, "report run.json -o run.html --format csv").wants(exitDone, "bucket,")
	if !strings.Contains(textOf(t, "run.html"), `"jpeg":"/9j/`) {
		t.Error("the page has no picture")
	}
}

func TestAFailedCheckSaysWhatToIgnore(t *testing.T) {
	t.Chdir(t.TempDir())
	offline(t, "--demo --duration 100s --record run.jsonl -o run.json").wants(exitDone)
	const check = "report run.json --require avg_fps>=99 "
	offline(t, check+"--ignore loading").wants(exitMissed, `add --ignore "away" `)
	if r := offline(t, check+"--from 78s").wants(exitMissed, `so ignore "loading" and "away"`); strings.Contains(r.stderr, "to allow it") {
		t.Error(r.stderr)
	}
	if r := offline(t, check+"--ignore loading --ignore away"); strings.Contains(r.stderr, "not play") {
		t.Error(r.stderr)
	}
	if runtime.GOOS != "windows" { // only sh would expand the name
		writeFile(t, "odd.jsonl", strings.ReplaceAll(textOf(t, "run.jsonl"), `"loading"`, `"loading $level"`))
		offline(t, "report odd.jsonl --require avg_fps>=99").wants(exitMissed, `--ignore 'loading $level'`)
	}
}
