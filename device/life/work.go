package life

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"frametop/stats/engine"
	"frametop/stats/sample"
)

// workLines are those in which an engine says what it has just done. No other part of them is kept.
var workLines = []struct {
	kind engine.WorkKind
	line *regexp.Regexp
}{
	{engine.ShaderCompile, regexp.MustCompile(`^(?:Uploaded shader variant to the GPU driver|Compiled shader): (?P<name>[^,(]*)(?:.*time: (?P<time>[\d.]+ ms))?`)},
	{engine.ShaderCompile, regexp.MustCompile(`PSO creation hitch \((?P<time>[\d.]+ ms)ec\)(?: for (?P<name>[^\s,(]+))?`)},
	{engine.AssetUnload, regexp.MustCompile(`^Total: (?P<time>[\d.]+ ms) \(FindLiveObjects`)},
	{engine.LevelLoad, regexp.MustCompile(`Took (?P<time>[\d.]+ s)econds to LoadMap\((?P<name>[^)?]*)`)},
	{engine.GarbageCollection, regexp.MustCompile(`GC freed .*, paused (?P<time>[\d.,mus]+) total`)}, // only the pauses stop the app
}

// wantedWork lets those lines through logcat.
const wantedWork = `shader variant to the GPU|^Compiled shader: |PSO creation hitch|FindLiveObjects|seconds to LoadMap|GC freed `

func parseWork(e entry) (_ sample.Work, isWork bool) {
	for _, w := range workLines {
		m := w.line.FindStringSubmatch(e.text)
		if m == nil {
			continue
		}
		out := sample.Work{End: e.at, Kind: w.kind}
		if i := w.line.SubexpIndex("name"); i >= 0 {
			out.Name = fmt.Sprintf("%.80s", strings.TrimSpace(m[i]))
		}
		length, _ := time.ParseDuration(strings.NewReplacer(" ", "", ",", "").Replace(m[w.line.SubexpIndex("time")]))
		out.Length = min(length, time.Hour).Round(time.Microsecond)
		return out, length > 0 || w.kind == engine.ShaderCompile
	}
	return sample.Work{}, false
}
