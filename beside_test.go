//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"frametop/stats/summary"
)

func TestDashboardsRunCanBeJudgedAgain(t *testing.T) {
	t.Parallel()
	p := start(t, true, nil, realProgram, "--demo=smooth", "--target-fps", "120", "--require", "below_target_percent<50")
	p.await("exact")
	p.press("t45\r")
	p.await("The target is 45 FPS.")
	p.press("q")
	p.wantsExit(0)
	files, _ := filepath.Glob(filepath.Join(p.Dir, "*"))
	if len(files) != 2 || files[1] != files[0]+"l" || new(p.summary()).Aim() != 45 {
		t.Fatalf("files: %q", files)
	}

	out := filepath.Join(t.TempDir(), "again.json")
	start(t, false, nil, realProgram, "report", files[0], "--target-fps", "30", "-o", out).wantsExit(0)
	var again summary.Summary
	text, _ := os.ReadFile(out)
	if err := json.Unmarshal(text, &again); err != nil || again.Aim() != 30 || strings.Contains(string(text), "estimate") {
		t.Errorf("%v: %s", err, text)
	}
}

func TestOtherRunsSaveNoRecording(t *testing.T) {
	t.Parallel()
	for flag, want := range map[string]int{"--headless": 1, "--no-snapshot": 0, "--out=run.json": 1} {
		p := start(t, true, nil, realProgram, "--demo=smooth", "--duration=1500ms", flag)
		p.wantsExit(0)
		if files, _ := os.ReadDir(p.Dir); len(files) != want {
			t.Errorf("%s wrote %v", flag, files)
		}
	}
}
