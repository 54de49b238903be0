package life

import (
	"fmt"
	"regexp"
	"testing"
)

func TestWorkLines(t *testing.T) {
	for line, want := range map[string]string{ //nolint:gosec // "pass:" is a shader's
		"Uploaded shader variant to the GPU driver: Sea/Foam (instance 0x1), pass: P, stage: all, keywords A, time: 41.5 ms": "shader-compile Sea/Foam 41.5ms",
		"Compiled shader: Sea/Foam, pass: P, stage: vertex":                                                                  "shader-compile Sea/Foam 0s",
		"[2026.01.01][ 7]LogPSOHitching: Verbose: Runtime compute PSO creation hitch (31.20 msec) for Fog":                   "shader-compile Fog 31.2ms",
		"Total: 13.1 ms (FindLiveObjects: 1.0 ms CreateObjectMapping: 2.0 ms)":                                               "asset-unload  13.1ms",
		"LogLoad: Took 1.5 seconds to LoadMap(/Game/Dock?player=Ann)":                                                        "level-load /Game/Dock 1.5s",
		"Background concurrent copying GC freed 9(1MB) AllocSpace objects, 49% free, paused 20ms,500us total 300.1ms":        "garbage-collection  20.5ms",
		"a line that explains nothing": "",
	} {
		got := ""
		if w, isWork := parseWork(entry{text: line}); isWork && regexp.MustCompile(wanted).MatchString(line) {
			got = fmt.Sprintf("%s %s %v", w.Kind, w.Name, w.Length)
		}
		if got != want {
			t.Errorf("%s: %q", line, got)
		}
	}
}
