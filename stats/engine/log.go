package engine

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// MessagePrefix is a regular expression for what an engine may put in front of a message that the game logs.
// Unreal puts its time, its frame and a category there, and Blueprint adds the name of the object that prints.
// A bracket with a comma or another bracket inside is none of these, so a search gives up early on Android's own lines.
const MessagePrefix = `(?:\[[^\[\],]*\] ?|Log\w+: (?:\w+: )?)*`

// MessageStarts returns a regular expression for how the messages begin that ParseWork reads,
// and those in which the game has logged a text that begins as fromGame, which is a regular expression too.
func MessageStarts(fromGame string) string {
	return strings.Join([]string{
		MessagePrefix + `(?:` + fromGame + `|Runtime \w+ PSO creation hitch|Took [\d.]+ seconds to LoadMap)`,
		`Uploaded shader variant to the GPU`,
		`Compiled shader: `,
		`Total: [\d.]+ ms \(FindLiveObjects`,
		`\n?Unloading \d+ unused Assets`, // The total may be a later line of this message.
		`[A-Z]\w+ [a-z+ ]*GC freed `,     // The cause comes first, and then the collector's name.
	}, "|")
}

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
