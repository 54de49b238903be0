package life

import (
	"frametop/stats/engine"
	"frametop/stats/sample"
)

// parseWork is false for an entry in which no engine says what it has just done.
func parseWork(e entry) (_ sample.Work, isWork bool) {
	work, isWork := engine.ParseWork(e.text)
	return sample.Work{End: e.at, Length: work.Length, Kind: work.Kind, Name: work.Name}, isWork
}
