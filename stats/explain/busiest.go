package explain

import (
	"cmp"
	"slices"
	"time"

	"frametop/stats/cause"
	"frametop/stats/threads"
	"frametop/stats/units"
)

// Busiest returns up to n threads by their mean between two times, or nil if none were read then.
func (l Log) Busiest(from, to time.Duration, n int) []cause.Thread {
	type identity struct {
		name string
		tid  int32
	}
	var busiest []cause.Thread
	var counts []roleCounts // of each thread
	var elapsedMs float64
	indexOf := map[identity]int{}
	for i := l.indexAfter(from); i < len(l.readings) && l.readings[i].from <= to; i++ {
		r := &l.readings[i]
		elapsedMs += float64(r.elapsedMs)
		roles := l.roles.at(r.middle())
		for _, u := range r.threads {
			id := identity{name: u.name, tid: u.tid}
			index, known := indexOf[id]
			if !known {
				index = len(busiest)
				indexOf[id] = index
				busiest = append(busiest, cause.Thread{Name: u.name, TID: u.tid})
				counts = append(counts, roleCounts{})
			}
			counts[index].count(u.tid, roles)
			percent := 100 * r.share(u)
			t := &busiest[index]
			t.MeanPercent += percent * float64(r.elapsedMs) // a weighted sum, until it is divided below
			t.MaxPercent = max(t.MaxPercent, percent)
		}
	}
	for i := range busiest {
		busiest[i].Role = counts[i].role()
	}
	slices.SortStableFunc(busiest, func(a, b cause.Thread) int { return cmp.Compare(b.MeanPercent, a.MeanPercent) })
	busiest = slices.Clone(busiest[:min(len(busiest), n)])
	for i := range busiest {
		t := &busiest[i]
		t.MeanPercent = units.Round(t.MeanPercent/elapsedMs, 1)
		t.MaxPercent = units.Round(t.MaxPercent, 1)
	}
	return busiest
}

// BusiestAt is Busiest for the one reading that holds a time, or for the last reading if the time is just after it.
func (l Log) BusiestAt(at time.Duration, n int) []cause.Thread {
	const staleAfter = 3 * time.Second
	if !l.Empty() {
		end := l.readings[len(l.readings)-1].to
		if at >= end && at < end+staleAfter {
			at = end - 1
		}
	}
	return l.Busiest(at, at, n)
}

// BusiestInScene is Busiest for a scene. It leaves out the readings at its edges, which lie mostly in another scene.
func (l Log) BusiestInScene(from, to time.Duration, n int) []cause.Thread {
	const mostOfAReading = 800 * time.Millisecond
	margin := min(mostOfAReading, (to-from)/2)
	return l.Busiest(from+margin, to-margin, n)
}

// roleCounts counts the readings in which a thread ran, and those in which it had each role.
type roleCounts struct{ all, main, render int }

func (c *roleCounts) count(tid int32, roles threads.Roles) {
	c.all++
	switch tid {
	case roles.Main:
		c.main++
	case roles.Render:
		c.render++
	}
}

// role is the one that the thread had for most of its time, or nil.
func (c *roleCounts) role() *cause.Role {
	switch {
	case 2*c.main > c.all:
		return new(cause.MainRole)
	case 2*c.render > c.all:
		return new(cause.RenderRole)
	}
	return nil
}
