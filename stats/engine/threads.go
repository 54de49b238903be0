// Package engine is all that frametop knows of game engines: the names of their threads, log lines and slices, and the advice for each.
package engine

import "regexp"

// Role is what a thread does in its engine.
type Role struct {
	LookAt string
	// Paces says that the thread works on every frame, so that the frame waits for it.
	Paces   bool
	Renders bool // it is the second of two such threads
	// Aside says that no frame waits for it.
	Aside bool
	// Helps says that a frame may wait for it, when it has work for that frame.
	Helps bool
	// Engine is false for the threads that any app has.
	Engine bool
}

const (
	gameWork   = "scripts, physics and animation"
	renderWork = "draw calls, state changes and shader compilation"
	jobWork    = "the jobs that the frame waits for"
	loadWork   = "asset loading"
)

// The kernel keeps 15 bytes of a name, so these match its start.
var roles = []struct {
	name *regexp.Regexp
	Role
}{
	{regexp.MustCompile(`^UnityMain`), Role{LookAt: gameWork, Paces: true, Engine: true}},                                      // Unity's main thread
	{regexp.MustCompile(`^Unity(GfxDevice|MultiRende)`), Role{LookAt: renderWork, Paces: true, Renders: true, Engine: true}},   // Unity's render thread
	{regexp.MustCompile(`^(Job\.Worker|Worker Thread)`), Role{LookAt: jobWork, Helps: true, Engine: true}},                     // a Unity worker
	{regexp.MustCompile(`^(Loading\.|UnityPreload)`), Role{LookAt: loadWork, Engine: true}},                                    // Unity's loader
	{regexp.MustCompile(`^GameThread`), Role{LookAt: "ticks, Blueprints, physics and animation", Paces: true, Engine: true}},   // Unreal's game thread
	{regexp.MustCompile(`^(RenderThread \d|RHIThread)`), Role{LookAt: renderWork, Paces: true, Renders: true, Engine: true}},   // Unreal's render thread
	{regexp.MustCompile(`^TaskGraph`), Role{LookAt: jobWork, Helps: true, Engine: true}},                                       // an Unreal worker
	{regexp.MustCompile(`^F?AsyncLoading`), Role{LookAt: loadWork, Engine: true}},                                              // Unreal's loader
	{regexp.MustCompile(`^VkThread`), Role{LookAt: "scripts, physics and draw calls", Paces: true, Engine: true}},              // Godot's main thread
	{regexp.MustCompile(`^GLThread`), Role{LookAt: "scripts, physics and draw calls", Paces: true, Engine: true}},              // the main thread of Godot, Cocos or another OpenGL game
	{regexp.MustCompile(`^\d+\.ui$`), Role{LookAt: "builds and layout", Paces: true, Engine: true}},                            // Flutter's UI thread
	{regexp.MustCompile(`^\d+\.raster$`), Role{LookAt: "layers, clips and shaders", Paces: true, Renders: true, Engine: true}}, // Flutter's raster thread
	{regexp.MustCompile(`^CrRendererMain`), Role{LookAt: "JavaScript and layout", Helps: true}},                                // a WebView's main thread
	{regexp.MustCompile(`^RenderThread$`), Role{LookAt: "large bitmaps, layers and overdraw", Paces: true, Renders: true}},     // the UI toolkit's render thread
	{regexp.MustCompile(`^` + MainThread + `$`), Role{LookAt: "layout, and work that could run on another thread", Paces: true}},
	{regexp.MustCompile(`(?i)audio|^fmod|^binder|^HeapTask|^Jit thread`), Role{Aside: true}},
}

// MakesGameFrames holds for an engine's main and render threads.
func (r Role) MakesGameFrames() bool { return r.Engine && r.Paces }

// RunsGame holds for an engine's main thread.
func (r Role) RunsGame() bool { return r.MakesGameFrames() && !r.Renders }

// MainThread names a process's first thread, whose own name is the end of its package's.
const MainThread = "main thread"

// NameOfFirstThread is what a process's first thread is called in a report. It keeps its own name only if an engine gave it that.
func NameOfFirstThread(own string) string {
	if RoleOf(own).Engine {
		return own
	}
	return MainThread
}

// RoleOf is the zero Role for a name that says nothing.
func RoleOf(thread string) Role {
	for _, r := range roles {
		if r.name.MatchString(thread) {
			return r.Role
		}
	}
	return Role{}
}

// ThreadAdvice says what to do about a thread that is too slow.
func ThreadAdvice(thread string) string {
	if role := RoleOf(thread); role.LookAt != "" {
		return "Look at " + role.LookAt + "."
	}
	return "Profile that thread."
}
