package engine

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// WorkLineFilter is a regular expression that lets the lines which ParseWork reads through logcat.
const WorkLineFilter = `shader variant to the GPU|^Compiled shader: |PSO creation hitch|FindLiveObjects|seconds to LoadMap|GC freed `

// workLines are those in which an engine says what it has just done. Each has a group "time", and may have a group "name".
var workLines = []struct {
	kind WorkKind
	line *regexp.Regexp
}{
	// Unity
	{ShaderCompile, regexp.MustCompile(`^(?:Uploaded shader variant to the GPU driver|Compiled shader): ` +
		`(?P<name>[^,(]*)(?:.*time: (?P<time>[\d.]+ ms))?`)},
	{AssetUnload, regexp.MustCompile(`^Total: (?P<time>[\d.]+ ms) \(FindLiveObjects`)},
	// Unreal
	{ShaderCompile, regexp.MustCompile(`PSO creation hitch \((?P<time>[\d.]+ ms)ec\)(?: for (?P<name>[^\s,(]+))?`)},
	{LevelLoad, regexp.MustCompile(`Took (?P<time>[\d.]+ s)econds to LoadMap\((?P<name>[^)?]*)`)},
	// Android's runtime. Only the pauses of a collection stop the app.
	{GarbageCollection, regexp.MustCompile(`GC freed .*, paused (?P<time>[\d.,mus]+) total`)},
}

// joinTimes makes "12 ms" and "50us,1.2ms" fit for time.ParseDuration, which adds up the parts.
var joinTimes = strings.NewReplacer(" ", "", ",", "")

// LoggedWork is what a line of the log says that an engine did. No other part of the line is kept, since it may hold secrets.
type LoggedWork struct {
	Kind   WorkKind
	Name   string        // of the shader or the map
	Length time.Duration // 0 if the line gives none
}

// ParseWork reads the message of a log line. It is false for a line that tells of no work.
func ParseWork(message string) (_ LoggedWork, isWork bool) {
	for _, w := range workLines {
		groups := w.line.FindStringSubmatch(message)
		if groups == nil {
			continue
		}
		work := LoggedWork{Kind: w.kind}
		if i := w.line.SubexpIndex("name"); i >= 0 {
			work.Name = fmt.Sprintf("%.80s", strings.TrimSpace(groups[i]))
		}
		length, _ := time.ParseDuration(joinTimes.Replace(groups[w.line.SubexpIndex("time")])) // 0 if the line has no time
		work.Length = min(length, time.Hour).Round(time.Microsecond)
		// Unity may log a compile without its time.
		return work, length > 0 || w.kind == ShaderCompile
	}
	return LoggedWork{}, false
}

// MessagePrefix is a regular expression for what an engine may put in front of a message that the game logs.
// Unreal puts its own time and category there.
const MessagePrefix = `(?:\[[^\]]*\])*(?:Log\w+: (?:\w+: )?)?`
