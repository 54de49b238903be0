package main

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"frametop/stats/cause"
	"frametop/stats/maybe"
	"frametop/stats/summary"
)

// The recordings in testdata/threads are of a program with real threads on a Linux kernel, and not of the simulator.
// The table beside each has the stalls that the program was told to make.

type stall struct {
	isHitch bool
	atS, ms float64
	cause   cause.Cause
	thread  string
}

func readStalls(t *testing.T, path string) (stalls []stall) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	number := func(text string) float64 {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	for _, row := range rows[1:] {
		stalls = append(stalls, stall{row[0] == "hitch", number(row[1]), number(row[2]), cause.Cause(row[3]), row[4]})
	}
	return stalls
}

// said is what a summary gives as the cause of a stall.
func (s stall) said(run *summary.Summary) (_ cause.Cause, thread string) {
	for _, h := range run.Hitches {
		if s.isHitch && math.Abs(h.AtS-s.atS) < 0.05 {
			return h.Cause, maybe.Value(h.Thread)
		}
	}
	for _, stretch := range run.SlowStretches {
		if into := s.atS + s.ms/2000 - stretch.StartS; !s.isHitch && into >= 0 && into <= stretch.DurationS {
			return stretch.Bound, maybe.Value(stretch.Thread)
		}
	}
	return cause.Unknown, ""
}

func reportRenamed(t *testing.T, path string, rename *strings.Replacer) *summary.Summary {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	renamed := filepath.Join(t.TempDir(), "run.jsonl")
	if err := os.WriteFile(renamed, []byte(rename.Replace(string(text))), 0o600); err != nil {
		t.Fatal(err)
	}
	var run summary.Summary
	if err := json.Unmarshal([]byte(output(t, "report", renamed, "--format", "json")), &run); err != nil {
		t.Fatal(err)
	}
	return &run
}

// With -v it prints the figures of docs/performance.md.
func TestCausesOnRealThreads(t *testing.T) {
	const leastRight = 18
	for name, rename := range map[string]*strings.Replacer{
		"own names": strings.NewReplacer(),
		"nonsense":  strings.NewReplacer("UnityMain", "qx1", "UnityGfxDeviceW", "qx2", "Loading.Preload", "qx3", "Background Job.", "qx4"),
		"swapped":   strings.NewReplacer("UnityMain", "Loading.Preload", "Loading.Preload", "UnityMain"),
	} {
		var all, right int
		for _, game := range []string{"light", "heavy", "unpaced"} {
			path := filepath.Join("testdata", "threads", game)
			run := reportRenamed(t, path+".jsonl", rename)
			for _, s := range readStalls(t, path+".csv") {
				all++
				said, thread := s.said(run)
				if said == s.cause && thread == rename.Replace(s.thread) {
					right++
				} else if said != cause.Unknown {
					t.Errorf("%s, %s: %s %s for %+v", name, game, said, thread, s)
				}
			}
		}
		t.Logf("%s: %d of %d are true", name, right, all)
		if right < leastRight {
			t.Errorf("%s: only %d of %d are true", name, right, all)
		}
	}
}

func TestAReportSaysOnceInEachSectionThatCausesAreNotKnown(t *testing.T) {
	report := output(t, "--demo=tour", "--frames-only", "--duration", "80s", "-o", filepath.Join(t.TempDir(), "run.json"))
	for section := range strings.SplitSeq(report, "\n\n") {
		text := strings.Join(strings.Fields(section), " ")
		if n := strings.Count(text, "Cause not known"); n > 1 || n == 0 && strings.HasPrefix(text, "Verdict") {
			t.Errorf("%d times in:\n%s", n, section)
		}
	}
}
