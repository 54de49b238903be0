package perfetto

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// clockID is Perfetto's number for a clock. 0 is the trace's default.
type clockID int32

const (
	monotonic    clockID = 3
	monotonicRaw clockID = 5
	boottime     clockID = 6
)

// maxTime rules out the garbage near MaxInt64 that unfinished frames can carry.
const maxTime = 1<<63 - 1 - 10*time.Second

type snapshot struct{ at, offset time.Duration }

// clocks converts to BOOTTIME, which slices use. Android 12 stamps frames with MONOTONIC.
type clocks map[clockID][]snapshot

func (c clocks) add(data []byte) {
	times := map[clockID]time.Duration{}
	for m := fieldsOf(data); m.next(); {
		if m.field != snapshotClock {
			continue
		}
		var id clockID
		var at time.Duration
		for clock := fieldsOf(m.data); clock.next(); {
			switch clock.field {
			case clockIDField:
				id = clockID(clock.id())
			case clockTime:
				at = time.Duration(clock.number)
			}
		}
		times[id] = at
	}
	for _, id := range []clockID{monotonic, monotonicRaw} {
		if times[id] != 0 && times[boottime] != 0 {
			c[id] = append(c[id], snapshot{times[id], times[boottime] - times[id]})
		}
	}
}

func (c clocks) sort() {
	for _, snapshots := range c {
		slices.SortFunc(snapshots, func(a, b snapshot) int { return cmp.Compare(a.at, b.at) })
	}
}

// toBoot goes by the latest snapshot that is not after t, else by the first.
func (c clocks) toBoot(id clockID, t time.Duration) time.Duration {
	snapshots := c[id]
	if len(snapshots) == 0 || t == 0 {
		return t
	}
	after := sort.Search(len(snapshots), func(i int) bool { return snapshots[i].at > t })
	return max(0, t+snapshots[max(after-1, 0)].offset)
}

// earliest is the time of the first snapshot if that is well before t, else 0.
func (c clocks) earliest(t time.Duration) time.Duration {
	if all := c[monotonic]; len(all) > 0 && all[0].at+all[0].offset < t-time.Second {
		return all[0].at + all[0].offset
	}
	return 0
}
