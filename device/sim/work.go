package sim

import "time"

// Work is what one frame costs the game. It is spread evenly over the frame's time.
type Work struct {
	Main, Render, Loader, Worker time.Duration // CPU time of those threads
	Starved                      time.Duration // for which the main thread is ready, and has no core
	GPU, Fence                   time.Duration // Fence is from queueing the frame until the GPU has finished it
	Shader                       string        // that it compiles, and logs
	Faults                       int
}

// Cost gives the Work of a frame that begins at a time and takes so long.
type Cost func(at, length time.Duration) Work

const millisecond = time.Millisecond

// The costs of frames with one cause each.
var (
	// Light leaves the phone idle, however long the frame takes.
	Light Cost = func(_, length time.Duration) Work {
		share := min(length, 17*millisecond)
		return Work{Main: share * 42 / 100, Render: share * 22 / 100, GPU: share * 40 / 100, Fence: share * 35 / 100}
	}
	// MainBusy keeps the main thread busy for nearly the whole frame.
	MainBusy Cost = func(at, length time.Duration) Work {
		w := Light(at, length)
		w.Main = length * 94 / 100
		return w
	}
	// LoaderBusy has the main thread wait for the loader.
	LoaderBusy Cost = func(at, length time.Duration) Work {
		w := Light(at, length)
		w.Loader = length * 94 / 100
		return w
	}
	// GPUBusy saturates the GPU. Queueing a frame then waits for the one before it.
	GPUBusy Cost = func(at, length time.Duration) Work {
		w := Light(at, length)
		w.GPU = length * 98 / 100
		w.Fence = length + min(length*6/10, 20*millisecond)
		return w
	}
	// Paging has every thread wait for storage.
	Paging Cost = func(at, length time.Duration) Work {
		w := Light(at, length)
		w.Faults = int(2 * length / millisecond)
		return w
	}
)

// compiling has every second frame of its kind be busy with a shader.
func compiling() Cost {
	n := 0
	return func(at, length time.Duration) Work {
		w := MainBusy(at, length)
		n++
		w.Shader = []string{"", "Kites/Water", "", "Kites/Cloth"}[n%4]
		return w
	}
}

// whenLate is Light for a frame that is on time at 60 Hz.
func whenLate(late Cost) Cost {
	return func(at, length time.Duration) Work {
		if length > 20*millisecond {
			return late(at, length)
		}
		return Light(at, length)
	}
}

// spent is Work added up, in nanoseconds and faults.
type spent struct{ main, render, loader, worker, starved, gpu, faults, frames float64 }

// plus adds a share of one frame's work.
func (s spent) plus(w Work, share float64) spent {
	s.main += share * float64(w.Main)
	s.render += share * float64(w.Render)
	s.loader += share * float64(w.Loader)
	s.worker += share * float64(w.Worker)
	s.starved += share * float64(w.Starved)
	s.gpu += share * float64(w.GPU)
	s.faults += share * float64(w.Faults)
	s.frames += share
	return s
}

func (s spent) and(o spent) spent {
	s.main += o.main
	s.render += o.render
	s.loader += o.loader
	s.worker += o.worker
	s.starved += o.starved
	s.gpu += o.gpu
	s.faults += o.faults
	s.frames += o.frames
	return s
}

// cost gives a frame's Work, each part a tenth more or less. A slower clock stretches CPU time.
func (p *Phone) cost(s *surface, at, length time.Duration) Work {
	cost := s.Cost
	if cost == nil {
		cost = Light
	}
	w := cost(at, length)
	for _, part := range []*time.Duration{&w.Main, &w.Render, &w.Loader, &w.GPU} {
		scale := 0.9 + 0.2*s.noise.Float64()
		if part != &w.GPU {
			scale /= p.clockShare(at)
		}
		*part = min(time.Duration(float64(*part)*scale), length)
	}
	w.Worker = min(time.Duration(float64(w.Worker)/p.clockShare(at)), length)
	return w
}

// spentBy includes the part of the frame that is under way.
func (s *surface) spentBy(now time.Duration) spent {
	if s.stopped() || s.next.n == 0 {
		return s.spent
	}
	length := time.Duration(s.next.vsyncs) * s.next.period
	return s.spent.plus(s.next.work, min(max(1-float64(s.next.at-now)/float64(length), 0), 1))
}
