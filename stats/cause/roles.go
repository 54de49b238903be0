package cause

import (
	"fmt"
	"regexp"
)

// Role is what a thread does in its engine.
type Role struct {
	Is, LookAt string
	// Paces says that the thread works on every frame, so that the frame waits for it.
	Paces bool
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
	{regexp.MustCompile(`^UnityMain`), Role{"Unity's main thread", gameWork, true, true}},
	{regexp.MustCompile(`^Unity(GfxDevice|MultiRende)`), Role{"Unity's render thread", renderWork, true, true}},
	{regexp.MustCompile(`^(Job\.Worker|Worker Thread)`), Role{"a Unity worker", jobWork, false, true}},
	{regexp.MustCompile(`^(Loading\.|UnityPreload)`), Role{"Unity's loader", loadWork, false, true}},
	{regexp.MustCompile(`^GameThread`), Role{"Unreal's game thread", "ticks, Blueprints, physics and animation", true, true}},
	{regexp.MustCompile(`^(RenderThread \d|RHIThread)`), Role{"Unreal's render thread", renderWork, true, true}},
	{regexp.MustCompile(`^TaskGraph`), Role{"an Unreal worker", jobWork, false, true}},
	{regexp.MustCompile(`^F?AsyncLoading`), Role{"Unreal's loader", loadWork, false, true}},
	{regexp.MustCompile(`^VkThread`), Role{"Godot's main thread", "scripts, physics and draw calls", true, true}},
	{regexp.MustCompile(`^GLThread`), Role{"the main thread of Godot, Cocos or another OpenGL game", "scripts, physics and draw calls", true, true}},
	{regexp.MustCompile(`^\d+\.ui$`), Role{"Flutter's UI thread", "builds and layout", true, true}},
	{regexp.MustCompile(`^\d+\.raster$`), Role{"Flutter's raster thread", "layers, clips and shaders", true, true}},
	{regexp.MustCompile(`^CrRendererMain`), Role{"a WebView's main thread", "JavaScript and layout", false, false}},
	{regexp.MustCompile(`^RenderThread$`), Role{"the UI toolkit's render thread", "large bitmaps, layers and overdraw", true, false}},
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
	if role := RoleOf(thread); role.Is != "" {
		return fmt.Sprintf("That is %s: look at %s.", role.Is, role.LookAt)
	}
	return "Profile that thread."
}
