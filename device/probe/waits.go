package probe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/sample"
)

// waits reads how long the threads that make the frames have waited for a core.
type waits struct {
	files map[int32]string // by thread
	last  map[int32]time.Duration
}

func (w *waits) paths() []string { return slices.Sorted(maps.Values(w.files)) }

// parseSchedstat reads the time that a thread has run and has waited. A kernel that does not count them prints zeros.
func parseSchedstat(text []byte) (ran, waited time.Duration, counted bool) {
	_, err := fmt.Sscanf(string(text), "%d %d", &ran, &waited)
	return ran, waited, err == nil && ran > 0 && waited >= 0
}

// read returns each watched thread's wait since the last reading, and chooses those for the next.
func (w *waits) read(c *contents, tasks []task, before map[int32]task) map[int32]time.Duration {
	since, now := map[int32]time.Duration{}, map[int32]time.Duration{}
	for id, path := range w.files {
		if _, waited, counted := parseSchedstat(c.byPath[path]); counted {
			if last, known := w.last[id]; known && waited >= last {
				since[id] = (waited - last).Round(time.Millisecond)
			}
			now[id] = waited
		}
	}
	w.last, w.files = now, map[int32]string{}
	for _, t := range frameMakers(tasks, before) {
		w.files[t.id] = fmt.Sprintf("/proc/%d/task/%d/schedstat", t.pid, t.id)
	}
	return since
}

// frameMakers are the busiest of the threads that are known to make frames, and then of the others.
func frameMakers(tasks []task, before map[int32]task) []task {
	const most = 6
	ran := func(t task) int64 { return t.ticks - before[t.id].ticks }
	busy := slices.DeleteFunc(slices.Clone(tasks), func(t task) bool { return ran(t) <= 0 })
	slices.SortStableFunc(busy, func(a, b task) int { return cmp.Compare(ran(b), ran(a)) })
	busy = busy[:min(len(busy), sample.MaxThreads)]
	known := slices.DeleteFunc(slices.Clone(busy), func(t task) bool { return !cause.RoleOf(t.name).Paces })
	all := slices.Concat(known, slices.DeleteFunc(busy, func(t task) bool { return slices.Contains(known, t) }))
	return all[:min(len(all), most)]
}
