package sample

import "time"

// Tick is the resolution of a thread's CPU time.
const Tick = 10 * time.Millisecond

// A Load lists the threads that ran for at least Listed, up to MaxThreads of them, and the busiest few in any case.
const (
	Listed     = 3 * Tick
	MaxThreads = 24
)

// Load is what the game's process did between two readings.
type Load struct {
	From, To time.Duration // on the run's clock, by estimate
	Doubt    time.Duration // of that estimate
	Elapsed  time.Duration // by the phone's own clock
	CPU      time.Duration // of all threads, those that have ended too
	Faults   int           // major ones, which wait for storage
	Threads  []ThreadLoad  // the busiest first
}

// ThreadLoad is one thread's part of a Load.
type ThreadLoad struct {
	TID  int32
	Name string
	CPU  time.Duration
	// Clock is the clock of the cluster that it last ran on, in percent of that cluster's limit.
	// Cluster is that limit, in percent of the fastest cluster's, and Limit in percent of its own top. Each is 0 if unknown.
	Clock, Cluster, Limit uint8
	// Waited is the time for which it was ready to run and had no core, if HasWaited says that this was read.
	Waited    time.Duration
	HasWaited bool
}
