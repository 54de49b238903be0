// Package engine is all that frametop knows of game engines: the names of their threads, log lines, slices and activities,
// and the advice for each.
package engine

import "regexp"

// Role is what a thread does. The zero value is for a thread whose name says nothing.
type Role struct {
	// MakesFrames says that the thread works on every frame, so that the frame waits for it.
	MakesFrames bool
	// Renders says that it is the second of two such threads.
	Renders bool
	// Worker says that a frame may wait for it, when it has work for that frame.
	Worker bool
	// Background says that no frame waits for it.
	Background bool
	// OfEngine is false for the threads that any app has.
	OfEngine bool

	lookAt string // what takes the thread's time
}

// MakesGameFrames holds for an engine's main and render threads.
func (r Role) MakesGameFrames() bool { return r.OfEngine && r.MakesFrames }

// RunsGame holds for an engine's main thread.
func (r Role) RunsGame() bool { return r.MakesGameFrames() && !r.Renders }

// MainThread names a process's first thread, whose own name is only the end of its package's.
const MainThread = "main thread"

func engineMain(lookAt string) Role {
	return Role{MakesFrames: true, OfEngine: true, lookAt: lookAt}
}

func engineRender(lookAt string) Role {
	return Role{MakesFrames: true, Renders: true, OfEngine: true, lookAt: lookAt}
}

var (
	gameRender = engineRender("draw calls, state changes and shader compilation")
	gameWorker = Role{Worker: true, OfEngine: true, lookAt: "the jobs that the frame waits for"}
	gameLoader = Role{OfEngine: true, lookAt: "asset loading"}
)

// roles are tried in order. The kernel keeps only 15 bytes of a thread's name, so they match its start.
var roles = []struct {
	name *regexp.Regexp
	role Role
}{
	// Unity
	{regexp.MustCompile(`^UnityMain`), engineMain("scripts, physics and animation")},
	{regexp.MustCompile(`^Unity(GfxDevice|MultiRende)`), gameRender},
	{regexp.MustCompile(`^(Job\.Worker|Worker Thread)`), gameWorker},
	{regexp.MustCompile(`^(Loading\.|UnityPreload)`), gameLoader},
	// Unreal
	{regexp.MustCompile(`^GameThread`), engineMain("ticks, Blueprints, physics and animation")},
	{regexp.MustCompile(`^(RenderThread \d|RHIThread)`), gameRender},
	{regexp.MustCompile(`^TaskGraph`), gameWorker},
	{regexp.MustCompile(`^F?AsyncLoading`), gameLoader},
	// Godot, Cocos and other games that do all on one thread
	{regexp.MustCompile(`^(Vk|GL)Thread`), engineMain("scripts, physics and draw calls")},
	// Flutter
	{regexp.MustCompile(`^\d+\.ui$`), engineMain("builds and layout")},
	{regexp.MustCompile(`^\d+\.raster$`), engineRender("layers, clips and shaders")},
	// A WebView
	{regexp.MustCompile(`^CrRendererMain`), Role{Worker: true, lookAt: "JavaScript and layout"}},
	// Android's UI toolkit, and the threads of any app
	{regexp.MustCompile(`^RenderThread$`), Role{MakesFrames: true, Renders: true, lookAt: "large bitmaps, layers and overdraw"}},
	{regexp.MustCompile(`^` + MainThread + `$`), Role{MakesFrames: true, lookAt: "layout, and work that could run on another thread"}},
	{regexp.MustCompile(`(?i)audio|^fmod|^binder|^HeapTask|^Jit thread`), Role{Background: true}},
}

// RoleOf tells a thread's role from its name.
func RoleOf(thread string) Role {
	for _, r := range roles {
		if r.name.MatchString(thread) {
			return r.role
		}
	}
	return Role{}
}

// NameOfFirstThread is what a process's first thread is called in a report. It keeps its own name only if an engine gave it that.
func NameOfFirstThread(own string) string {
	if RoleOf(own).OfEngine {
		return own
	}
	return MainThread
}

// ThreadAdvice says what to do about a thread that is too slow.
func ThreadAdvice(thread string) string {
	if role := RoleOf(thread); role.lookAt != "" {
		return "Look at " + role.lookAt + "."
	}
	return "Profile that thread."
}
