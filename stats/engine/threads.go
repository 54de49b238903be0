// Package engine is all that frametop knows of game engines: the names of their threads, log lines, slices and activities,
// and the advice for each.
package engine

import "regexp"

// Hint is what a thread's name suggests that it does. Package threads weighs that against what it is seen to do.
// The zero value is for a name that says nothing.
type Hint struct {
	// MakesFrames says that the thread works on every frame, so that the frame waits for it.
	MakesFrames bool
	// Renders says that it is the second of two such threads.
	Renders bool
	// Worker says that a frame may wait for it, when it has work for that frame.
	Worker bool
	// Background says that frames seldom wait for it.
	Background bool
	// OfEngine is false for the threads that any app has.
	OfEngine bool

	lookAt string // what takes the thread's time
}

// MakesGameFrames holds for an engine's main and render threads.
func (h Hint) MakesGameFrames() bool { return h.OfEngine && h.MakesFrames }

// RunsGame holds for an engine's main thread.
func (h Hint) RunsGame() bool { return h.MakesGameFrames() && !h.Renders }

// IsOfTheSystem holds for the threads of audio, video, downloads, Binder and Android's runtime, which hold no lock that the game's frames need.
func (h Hint) IsOfTheSystem() bool { return h.Background && !h.OfEngine }

// MainThread names a process's first thread, whose own name is only the end of its package's.
const MainThread = "main thread"

func engineMain(lookAt string) Hint {
	return Hint{MakesFrames: true, OfEngine: true, lookAt: lookAt}
}

func engineRender(lookAt string) Hint {
	return Hint{MakesFrames: true, Renders: true, OfEngine: true, lookAt: lookAt}
}

var (
	gameRender = engineRender("draw calls, state changes and shader compilation")
	gameWorker = Hint{Worker: true, OfEngine: true, lookAt: "the jobs that the frame waits for"}
	gameLoader = Hint{Background: true, OfEngine: true, lookAt: "asset loading"}
)

// hints are tried in order. The kernel keeps only 15 bytes of a thread's name, so they match its start.
var hints = []struct {
	name *regexp.Regexp
	hint Hint
}{
	// Unity
	{regexp.MustCompile(`^Unity ?Main`), engineMain("scripts, physics and animation")},
	{regexp.MustCompile(`^Unity(GfxDevice|MultiRende)`), gameRender},
	{regexp.MustCompile(`^(Job\.Worker|Worker Thread)`), gameWorker},
	{regexp.MustCompile(`^(Loading\.|UnityPreload)`), gameLoader},
	// Unreal
	{regexp.MustCompile(`^GameThread`), engineMain("ticks, Blueprints, physics and animation")},
	{regexp.MustCompile(`^(RenderThread \d|RHIThread)`), gameRender},
	{regexp.MustCompile(`^(TaskGraph|(Fore|Back)ground Work)`), gameWorker},
	{regexp.MustCompile(`^F?AsyncLoading`), gameLoader},
	// Godot, Cocos and other games that do all on one thread
	{regexp.MustCompile(`^(Vk|GL)Thread`), engineMain("scripts, physics and draw calls")},
	// Flutter
	{regexp.MustCompile(`^\d+\.ui$`), engineMain("builds and layout")},
	{regexp.MustCompile(`^\d+\.raster$`), engineRender("layers, clips and shaders")},
	// A WebView
	{regexp.MustCompile(`^CrRendererMain`), Hint{Worker: true, lookAt: "JavaScript and layout"}},
	// Android's UI toolkit, and the threads of any app
	{regexp.MustCompile(`^RenderThread$`), Hint{MakesFrames: true, Renders: true, lookAt: "large bitmaps, layers and overdraw"}},
	{regexp.MustCompile(`^` + MainThread + `$`), Hint{MakesFrames: true, lookAt: "layout, and work that could run on another thread"}},
	{regexp.MustCompile(`(?i)audio|^fmod|^binder|^HeapTask|^Jit thread|^MediaCodec|^C?Codec|^ExoPlayer|^OkHttp|download`), Hint{Background: true}},
}

// HintOf looks a thread's name up.
func HintOf(thread string) Hint {
	for _, r := range hints {
		if r.name.MatchString(thread) {
			return r.hint
		}
	}
	return Hint{}
}

// NameOfFirstThread is what a process's first thread is called in a report. It keeps its own name only if an engine gave it that.
func NameOfFirstThread(own string) string {
	if HintOf(own).OfEngine {
		return own
	}
	return MainThread
}

// ThreadAdvice says what to do about a thread that is too slow.
func ThreadAdvice(thread string) string {
	if hint := HintOf(thread); hint.lookAt != "" {
		return "Look at " + hint.lookAt + "."
	}
	return "Profile that thread."
}
