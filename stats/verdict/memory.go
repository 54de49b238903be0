package verdict

import (
	"fmt"
	"strings"

	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
)

// memoryWords name each kind of memory, and say what to do about a leak of it.
var memoryWords = map[series.Name]struct{ name, advice string }{
	series.RSS:        {"memory", "Look for a leak."},
	series.Heap:       {"heap memory", "Look for a leak of objects or native allocations."},
	series.FileMemory: {"memory in mapped files", "Look for asset files that are never closed."},
	series.GPUMemory:  {"GPU memory", "Look for textures or buffers that are never released."},
}

// isLeak holds for a rise that is large in all, and that most of the run has a part in.
func isLeak(rise series.Rise) bool {
	const leastMB, leastMBPerMinute = 80, 1
	risenMB := rise.PerMinute * rise.Over.Minutes()
	return rise.Steady && rise.PerMinute >= leastMBPerMinute && risenMB >= leastMB
}

// leakingKinds is RSS alone for a leak that no single kind accounts for.
func leakingKinds(growth *series.Growth) (kinds []series.Name) {
	wholeLeaks := isLeak(growth.ByKind[series.RSS])
	for _, kind := range series.MemoryKinds {
		// Android drops the pages of files when it needs room, so they do no harm unless the whole rises with them.
		harmless := kind == series.FileMemory && !wholeLeaks
		if isLeak(growth.ByKind[kind]) && !harmless {
			kinds = append(kinds, kind)
		}
	}
	if kinds == nil && wholeLeaks {
		return []series.Name{series.RSS}
	}
	return kinds
}

// leak is one episode, however many kinds of memory rise.
func (j *judge) leak() episodes {
	if j.Memory == nil {
		return nil
	}
	var texts, briefs []string
	for _, kind := range leakingKinds(j.Memory) {
		said := memoryWords[kind]
		perMinute := j.Memory.ByKind[kind].PerMinute
		texts = append(texts, fmt.Sprintf("%s keeps rising, by %.0f MB a minute. %s", words.Capital(said.name), perMinute, said.advice))
		briefs = append(briefs, fmt.Sprintf("%s rises by %.0f MB a minute", said.name, perMinute))
	}
	if texts == nil {
		return nil
	}
	return episodes{{
		diagnoses: []summary.Diagnosis{Leak},
		Episode: summary.Episode{
			Kind:      summary.LeakEpisode,
			StartS:    tenths(j.Memory.From),
			DurationS: tenths(j.Memory.Over),
			Count:     1,
			Text:      strings.Join(texts, " "),
			Brief:     strings.Join(briefs, " and "),
		},
	}}
}

// surgeBefore is a sentence on memory that rose steeply up to an exit. It is empty if none did.
func (j *judge) surgeBefore(exit summary.Exit) string {
	if j.Readings == nil {
		return ""
	}
	surge := j.Readings.SurgeBefore(units.FromSeconds(exit.AtS))
	if surge == nil {
		return ""
	}
	return fmt.Sprintf("In the %.0f s before that, its %s rose from %.0f to %.0f MB.",
		surge.Over.Seconds(), memoryWords[surge.Kind].name, surge.FromMB, surge.ToMB)
}
