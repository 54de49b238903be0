package engine

import "regexp"

// A slice is a named time on one thread in a trace, such as a function that the engine marks.

// SliceMakesFrames reports whether only a thread that makes frames has a slice of this name.
func SliceMakesFrames(name string) bool {
	switch name {
	case "Choreographer#doFrame", "DrawFrame", "DrawFrames": // Android's UI toolkit
		return true
	case "PlayerLoop": // Unity
		return true
	case "queueBuffer", "eglSwapBuffers", "eglSwapBuffersWithDamageKHR", "QueuePresentKHR": // any engine, as it hands a frame over
		return true
	}
	return false
}

var waitSlice = regexp.MustCompile(`(?i)wait|sleep|contention|dequeueBuffer|binder transaction|SwapBuffers|QueuePresent|AcquireNextImage`)

// SliceWaits reports whether a thread in this slice is known to wait for another thread, or for a buffer.
func SliceWaits(name string) bool { return waitSlice.MatchString(name) }

var workSlices = []struct {
	kind WorkKind
	name *regexp.Regexp
}{
	{AssetUnload, regexp.MustCompile(`UnloadUnusedAssets`)},
	{GarbageCollection, regexp.MustCompile(`^GC\.Collect|^GC: Wait For|concurrent.*GC$`)},
	{LevelLoad, regexp.MustCompile(`LoadMap$`)},
	{ShaderCompile, regexp.MustCompile(`Shader(\.|::)(CreateGPUProgram|Compile)|shader_compile|CreateGraphicsPipelines`)},
}

// WorkInStack returns the kind of work that the first telling name in a stack of slices or calls shows. It is empty if none does.
func WorkInStack(names []string) WorkKind {
	for _, name := range names {
		for _, w := range workSlices {
			if w.name.MatchString(name) {
				return w.kind
			}
		}
	}
	return ""
}
