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
	Role        *Role   `json:"role"`
}

// Role is a thread's part in making frames, as found from what it did, or else from its name. The values are part of the formats.
type Role string

// The roles.
const (
	MainRole   Role = "main"
	RenderRole Role = "render"
)

// Label is the thread's name, or its id if it has none.
func (t Thread) Label() string { return ThreadLabel(t.Name, t.TID) }

// ThreadLabel is a thread's name, or its id if it has none.
func ThreadLabel(name string, tid int32) string {
	return cmp.Or(strings.TrimSpace(name), fmt.Sprint("thread ", tid))
}

// JoinThreads gives the threads of two times together, busiest first. Each list counts by the seconds that it is of.
// The result is as long as the longer list.
func JoinThreads(a []Thread, aSeconds float64, b []Thread, bSeconds float64) []Thread {
	if a == nil || b == nil || aSeconds+bSeconds == 0 {
		return append(slices.Clip(a), b...)
	}
	shareOfB := bSeconds / (aSeconds + bSeconds)
	joined := slices.Clone(a)
	for i := range joined {
		joined[i].MeanPercent *= 1 - shareOfB
	}
	for _, t := range b {
		i := slices.IndexFunc(joined, func(other Thread) bool { return other.TID == t.TID && other.Name == t.Name })
		if i < 0 {
			i = len(joined)
			joined = append(joined, Thread{Name: t.Name, TID: t.TID})
		}
		joined[i].Role = cmp.Or(joined[i].Role, t.Role)
		joined[i].MeanPercent += shareOfB * t.MeanPercent
		joined[i].MaxPercent = max(joined[i].MaxPercent, t.MaxPercent)
	}
	for i := range joined {
		joined[i].MeanPercent = min(units.Round(joined[i].MeanPercent, 2), 100)
	}
	slices.SortStableFunc(joined, func(x, y Thread) int { return cmp.Compare(y.MeanPercent, x.MeanPercent) })
	return joined[:min(len(joined), max(len(a), len(b)))]
}
