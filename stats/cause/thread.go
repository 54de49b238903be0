package cause

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"frametop/stats/units"
)

// Thread is one of the game's threads over a time, in percent of one core.
type Thread struct {
	Name        string  `json:"name"`
	TID         int32   `json:"tid"`
	MeanPercent float64 `json:"mean_percent"`
	MaxPercent  float64 `json:"max_percent"` // over one reading
}

// Label is the name, which may be empty.
func (t Thread) Label() string { return ThreadLabel(t.Name, t.TID) }

// ThreadLabel is a thread's name, or its id if it has none.
func ThreadLabel(name string, tid int32) string {
	return cmp.Or(strings.TrimSpace(name), fmt.Sprint("thread ", tid))
}

// JoinThreads weighs two lists by the seconds that each is of.
func JoinThreads(a []Thread, aSeconds float64, b []Thread, bSeconds float64) []Thread {
	if a == nil || b == nil || aSeconds+bSeconds == 0 {
		return append(slices.Clip(a), b...)
	}
	out, share := slices.Clone(a), bSeconds/(aSeconds+bSeconds)
	for i := range out {
		out[i].MeanPercent *= 1 - share
	}
	for _, t := range b {
		i := slices.IndexFunc(out, func(o Thread) bool { return o.TID == t.TID && o.Name == t.Name })
		if i < 0 {
			i, out = len(out), append(out, Thread{Name: t.Name, TID: t.TID})
		}
		out[i].MeanPercent, out[i].MaxPercent = out[i].MeanPercent+share*t.MeanPercent, max(out[i].MaxPercent, t.MaxPercent)
	}
	for i := range out {
		out[i].MeanPercent = min(units.Round(out[i].MeanPercent, 2), 100)
	}
	slices.SortStableFunc(out, func(a, b Thread) int { return cmp.Compare(b.MeanPercent, a.MeanPercent) })
	return out[:min(len(out), max(len(a), len(b)))]
}
