package engine

// WorkKind is something that an engine is known to stall for. The values are part of the formats.
type WorkKind string

// The kinds of work.
const (
	ShaderCompile     WorkKind = "shader-compile"
	GarbageCollection WorkKind = "garbage-collection"
	AssetUnload       WorkKind = "asset-unload"
	LevelLoad         WorkKind = "level-load"
)

// Words are what is said of a kind of work.
type Words struct{ What, Advice string }

// Words is the zero value for a kind that this release does not know.
func (k WorkKind) Words() Words { return workWords[k] }

var workWords = map[WorkKind]Words{
	ShaderCompile:     {What: "a shader compile", Advice: "Warm shaders up before they are needed."},
	GarbageCollection: {What: "a garbage collection", Advice: "Allocate less in each frame."},
	AssetUnload:       {What: "an unloading of assets", Advice: "Unload assets behind a loading screen."},
	LevelLoad:         {What: "a level load", Advice: "Load the level in the background."},
}
