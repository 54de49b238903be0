package cause

import "regexp"

// Role is what a thread does in its engine.
type Role struct {
	LookAt string
	// Paces says that the thread works on every frame, so that the frame waits for it.
	Paces bool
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
	{regexp.MustCompile(`^UnityMain`), Role{gameWork, true, false, true}},                                    // Unity's main thread
	{regexp.MustCompile(`^Unity(GfxDevice|MultiRende)`), Role{renderWork, true, false, true}},                // Unity's render thread
	{regexp.MustCompile(`^(Job\.Worker|Worker Thread)`), Role{jobWork, false, true, true}},                   // a Unity worker
	{regexp.MustCompile(`^(Loading\.|UnityPreload)`), Role{loadWork, false, false, true}},                    // Unity's loader
	{regexp.MustCompile(`^GameThread`), Role{"ticks, Blueprints, physics and animation", true, false, true}}, // Unreal's game thread
	{regexp.MustCompile(`^(RenderThread \d|RHIThread)`), Role{renderWork, true, false, true}},                // Unreal's render thread
	{regexp.MustCompile(`^TaskGraph`), Role{jobWork, false, true, true}},                                     // an Unreal worker
	{regexp.MustCompile(`^F?AsyncLoading`), Role{loadWork, false, false, true}},                              // Unreal's loader
	{regexp.MustCompile(`^VkThread`), Role{"scripts, physics and draw calls", true, false, true}},            // Godot's main thread
	{regexp.MustCompile(`^GLThread`), Role{"scripts, physics and draw calls", true, false, true}},            // the main thread of Godot, Cocos or another OpenGL game
	{regexp.MustCompile(`^\d+\.ui$`), Role{"builds and layout", true, false, true}},                          // Flutter's UI thread
	{regexp.MustCompile(`^\d+\.raster$`), Role{"layers, clips and shaders", true, false, true}},              // Flutter's raster thread
	{regexp.MustCompile(`^CrRendererMain`), Role{"JavaScript and layout", false, true, false}},               // a WebView's main thread
	{regexp.MustCompile(`^RenderThread$`), Role{"large bitmaps, layers and overdraw", true, false, false}},   // the UI toolkit's render thread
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

// threadAdvice says what to do about a thread that is too slow.
func threadAdvice(thread string) string {
	if role := RoleOf(thread); role.LookAt != "" {
		return "Look at " + role.LookAt + "."
	}
	return "Profile that thread."
}
