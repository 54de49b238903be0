package engine_test

import (
	"regexp"
	"testing"
	"time"

	"frametop/stats/engine"
)

func TestWhatNamesSuggest(t *testing.T) {
	kindOf := func(r engine.Hint) string {
		switch {
		case r.RunsGame():
			return "main"
		case r.MakesGameFrames():
			return "render"
		case r.MakesFrames:
			return "toolkit"
		case r.Worker:
			return "worker"
		case r.IsOfTheSystem():
			return "background"
		case r.OfEngine:
			return "loader"
		}
		return "unknown"
	}
	for want, names := range map[string][]string{
		"main":       {"UnityMain", "Unity Main Thre", "GameThread", "VkThread", "GLThread 42", "1.ui"},
		"render":     {"UnityGfxDeviceW", "UnityMultiRende", "RenderThread 1", "RHIThread", "1.raster"},
		"toolkit":    {"RenderThread", engine.MainThread},
		"worker":     {"Job.Worker 3", "Worker Thread", "TaskGraphNP 0", "Foreground Work", "CrRendererMain"},
		"loader":     {"Loading.Preload", "UnityPreload", "FAsyncLoadingTh"},
		"background": {"AudioTrack", "FMOD mixer", "binder:12_3", "HeapTaskDaemon"},
		"unknown":    {"", "Thread-3", "MyUnityMain"},
	} {
		for _, name := range names {
			if got := kindOf(engine.HintOf(name)); got != want {
				t.Errorf("%q is %s, want %s", name, got, want)
			}
		}
	}
}

func TestAFirstThreadKeepsOnlyAnEnginesName(t *testing.T) {
	for own, want := range map[string]string{"GameThread": "GameThread", "om.example.game": "main thread"} {
		if got := engine.NameOfFirstThread(own); got != want {
			t.Errorf("%q is called %q, want %q", own, got, want)
		}
	}
}

func TestAdviceForAThread(t *testing.T) {
	for name, want := range map[string]string{
		"GameThread": "Look at ticks, Blueprints, physics and animation.",
		"RHIThread":  "Look at draw calls, state changes and shader compilation.",
		"Thread-3":   "Profile that thread.",
	} {
		if got := engine.ThreadAdvice(name); got != want {
			t.Errorf("%s: %q, want %q", name, got, want)
		}
	}
}

func TestWorkLinesAreReadAndPassTheFilter(t *testing.T) {
	const ms = time.Millisecond
	filter := regexp.MustCompile(`^(?:` + engine.MessageStarts("hello") + `)`)
	for line, want := range map[string]engine.LoggedWork{
		"Uploaded shader variant to the GPU driver: Water (instance 1), time: 12 ms": {Kind: engine.ShaderCompile, Name: "Water", Length: 12 * ms},
		"Compiled shader: Sky, pass: 0":                                              {Kind: engine.ShaderCompile, Name: "Sky"},
		"Runtime graphics PSO creation hitch (45.00 msec) for Grass":                 {Kind: engine.ShaderCompile, Name: "Grass", Length: 45 * ms},
		"Total: 80.0 ms (FindLiveObjects: 1 ms)":                                     {Kind: engine.AssetUnload, Length: 80 * ms},
		"LogLoad: Took 1.5 seconds to LoadMap(/Game/Arena?token=x)":                  {Kind: engine.LevelLoad, Name: "/Game/Arena", Length: 1500 * ms},
		"Explicit GC freed 9(1KB) objects, paused 500us,2.5ms total 1s":              {Kind: engine.GarbageCollection, Length: 3 * ms},
	} {
		got, isWork := engine.ParseWork(line)
		if !isWork || got != want {
			t.Errorf("%q: %+v, want %+v", line, got, want)
		}
		if !filter.MatchString(line) || got.Kind.Words().Advice == "" {
			t.Errorf("%q does not pass the filter, or its kind has no advice", line)
		}
	}
	for _, line := range []string{"Player logged in", "Total: 0.0 ms (FindLiveObjects: 0 ms)"} {
		if got, isWork := engine.ParseWork(line); isWork {
			t.Errorf("%q: %+v", line, got)
		}
	}
}

func TestMessagePrefixTakesUnrealsTimeAndCategory(t *testing.T) {
	prefix := regexp.MustCompile(`^` + engine.MessagePrefix)
	for _, line := range []string{
		"hello",
		"[2024.01.02-03.04.05:678][ 12]LogTemp: Warning: hello",
		"[2024.01.02-03.04.05:678][ 12]LogBlueprintUserMessages: [BP_X_C_0] hello",
	} {
		if got := prefix.ReplaceAllString(line, ""); got != "hello" {
			t.Errorf("%q leaves %q", line, got)
		}
	}
}

func TestNamesOfSlices(t *testing.T) {
	if !engine.SliceMakesFrames("PlayerLoop") || engine.SliceMakesFrames("Update") {
		t.Error("only PlayerLoop shows a thread that makes frames")
	}
	if !engine.SliceWaits("Gfx.WaitForPresent") || engine.SliceWaits("Update") {
		t.Error("only Gfx.WaitForPresent waits")
	}
	for want, stack := range map[engine.WorkKind][]string{
		engine.GarbageCollection: {"Mark", "GC.Collect", "UnloadUnusedAssets"},
		engine.ShaderCompile:     {"Shader::CreateGPUProgram", "UEngine::LoadMap"},
		engine.LevelLoad:         {"UEngine::LoadMap"},
		engine.AssetUnload:       {"Resources.UnloadUnusedAssets"},
		"":                       {"Update", "PlayerLoop"},
	} {
		if got := engine.WorkInStack(stack); got != want {
			t.Errorf("%v: %q, want %q", stack, got, want)
		}
	}
}

func TestAnEnginesActivityIsToldFromALibrarys(t *testing.T) {
	for class, want := range map[string]bool{"com.unity3d.player.UnityPlayerActivity": true, "com.unity3d.ads.AdActivity": false} {
		if engine.OwnsActivity(class) != want {
			t.Errorf("%s: want %v", class, want)
		}
	}
}
