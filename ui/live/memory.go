package live

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// KeepMemorySmall is for a live run, which has time to spare. Commands that read files are faster without it.
var KeepMemorySmall = sync.OnceFunc(func() { paceCollector(0) })

// paceCollector lets the heap grow by about 4 MB between collections, and runs again after each. A long run's frames are most of it
// and hold few pointers, so collecting early is cheap. The default would let it grow to twice their size.
func paceCollector(int) {
	const room = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	if live[0].Value.Uint64() > 4*room { // a list that has grown leaves a hole too small for its next size
		debug.FreeOSMemory()
	}
	debug.SetGCPercent(int(min(max(100*room/(live[0].Value.Uint64()+1), 10), 200))) //nolint:gosec // it is at most 200
	runtime.AddCleanup(new([32]byte), paceCollector, 0)
}
