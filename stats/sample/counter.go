package sample

// Counter names one of timestats' plain counters. The values are part of the recording format.
type Counter int

// The counters. The first two are the whole display's, the rest a layer's.
const (
	DisplayFrames Counter = iota
	GPUComposited
	Dropped
	LateAcquire
	BadDesiredPresent
	TimelineFrames
	TimelineJanky
	BlameApp
	BlameCompositorCPU
	BlameCompositorGPU
	BlameDisplay
	BlameScheduling
	BlamePrediction
	BlameBufferStuffing
	NumCounters
)

// Counters holds the counters that a phone prints; older versions lack some.
type Counters struct {
	values [NumCounters]int
	known  [NumCounters]bool
}

// Get returns a counter, and whether the phone prints it.
func (c *Counters) Get(k Counter) (int, bool) { return c.values[k], c.known[k] }

// Set records a counter.
func (c *Counters) Set(k Counter, n int) { c.values[k], c.known[k] = n, true }

// Add adds the counters of o.
func (c *Counters) Add(o *Counters) {
	for k := range NumCounters {
		if o.known[k] {
			c.Set(k, c.values[k]+o.values[k])
		}
	}
}

// Optional is nil for a counter that the phone does not print.
func (c *Counters) Optional(k Counter) *int {
	if !c.known[k] {
		return nil
	}
	return new(c.values[k])
}
