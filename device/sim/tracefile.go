package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"frametop/device/sim/pftrace"
)

// BackgroundPackage is an app that runs beside the game, and draws nothing.
const BackgroundPackage = "org.example.backup"

const (
	mainThread, loaderThread = appPID + 1, appPID + 2
	otherThread              = launcherPID + 500
	sampleHz                 = 100
)

// bootTime converts a time of the simulation to the clock of a trace.
func (p *Phone) bootTime(at time.Duration) time.Duration { return p.uptime + p.slept + at }

// gameProcess is the name of the process that the app draws in.
func (p *Phone) gameProcess() string { return cmp.Or(p.cfg.Process, Package) }

// isAppsOwn holds for the surface that the app draws into, in any of its launches.
func (p *Phone) isAppsOwn(s *surface) bool {
	name, _, _ := strings.Cut(s.Name, "#")
	first, _, _ := strings.Cut(p.surfaces[0].Name, "#")
	return name == first
}

// writeTrace returns the trace so far, without the event of its end.
func (p *Phone) writeTrace(t *tracing) []byte {
	return slices.Concat(
		pftrace.Clocks(p.uptime+t.began, p.bootTime(t.began)),
		pftrace.Config(strings.Join(t.setting("unique_session_name"), ""), t.setting(`\{ name`)...),
		pftrace.Started(p.bootTime(t.began)),
		p.processPackets(),
		p.framePackets(t, 0),
		p.samples(t, p.gameProcess()),
		pftrace.Overwritten(0, t.lost, 0),
	)
}

// processPackets lists the game's processes and threads, and an app that runs in the background.
func (p *Phone) processPackets() []byte {
	out := slices.Concat(
		pftrace.Process(appPID, p.gameProcess()),
		pftrace.Process(otherThread, BackgroundPackage),
		pftrace.Thread(otherThread, otherThread, "backup"),
	)
	if !p.surfaces[0].Toolkit || p.surfaces[0].InTextureView {
		out = slices.Concat(out, pftrace.Thread(appPID, mainThread, "UnityMain"), pftrace.Thread(appPID, loaderThread, "Loading.Preload"))
	}
	if p.gameProcess() != Package {
		out = append(out, pftrace.Process(launcherPID, Package)...)
	}
	return out
}

// framePackets writes the traced frames from an index on, with the slices and the scheduler's events of each.
func (p *Phone) framePackets(t *tracing, from int) (out []byte) {
	sliced := covers(t.setting("atrace_apps"), p.gameProcess()) && !p.cfg.NotProfileable
	for i := from; i < len(t.frames); i++ {
		f := t.frames[i]
		token := int64(i + 1)
		at := p.bootTime(f.at)
		// A frame of another layer shares the app's display frame, unless the app has none then.
		if !p.isAppsOwn(f.surface) && !p.aloneOnDisplay(t.frames, i) {
			continue
		}
		shown := pftrace.Frame{Cookie: 2 * token, Token: token, PID: compositorPID, Start: at - f.period, End: at, Jank: 1, Present: 1}
		out = append(out, pftrace.DisplayFrame(shown)...)
		if p.isAppsOwn(f.surface) {
			out = append(out, p.appFrame(t, f, token, sliced)...)
		}
	}
	return out
}

// aloneOnDisplay holds for a frame of another layer that came in the midst of one of the app's spikes.
func (p *Phone) aloneOnDisplay(frames []tracedFrame, i int) bool {
	const spike = 6
	for _, f := range frames[max(i-200, 0):min(i+200, len(frames))] {
		isAppsSpike := p.isAppsOwn(f.surface) && f.vsyncs > spike
		began := f.at - time.Duration(f.vsyncs)*f.period
		within := frames[i].at > began+f.period/2 && frames[i].at < f.at-f.period/2
		if isAppsSpike && within {
			return true
		}
	}
	return false
}

// appFrame writes a frame's slices and, for the UI toolkit, Android's verdict on it.
func (p *Phone) appFrame(t *tracing, f tracedFrame, token int64, sliced bool) (out []byte) {
	began := p.bootTime(f.began())
	thread := mainThread
	outer := "PlayerLoop"
	inner := []string{"Update", "Pathfinder.BuildGrid", "Pathfinder.BuildGrid"}
	if f.surface.Toolkit {
		outer = fmt.Sprintf("Choreographer#doFrame %d", token)
		inner = []string{"draw", "inflate", "measure"}
		thread = appPID
	} else {
		began += f.period // the game's work fills the interval itself
	}
	work := f.period / 2
	task := inner[0]
	verdict := pftrace.Frame{Jank: 1, Present: 1}
	if f.vsyncs > 1 {
		work += time.Duration(f.vsyncs-1) * f.period
		task = inner[1+int(f.luck*1.4)]
		verdict = pftrace.Frame{Jank: 64, Present: 2}
	}
	switch {
	case f.surface.Toolkit:
		if f.surface.InTextureView { // the toolkit draws only once the game has
			began += work - f.period/2
			work = f.period / 2
			verdict = pftrace.Frame{Jank: 1, Present: 1}
		}
		verdict.Cookie = 2*token + 1
		verdict.Token = token
		verdict.PID = appPID
		verdict.Start = began
		verdict.End = began + work
		out = pftrace.SurfaceFrame("TX - "+f.surface.Name, verdict)
	case f.work.Shader != "":
		task = "Shader.CreateGPUProgram"
	case f.work.GPU > work:
		task = "dequeueBuffer"
	case f.work.Loader > work/2:
		task = "Resources.Load"
	case f.work.Faults > 0:
		task = "File.Read"
	case f.work.Main <= f.period && f.vsyncs > 1:
		task = "WaitForTargetFPS"
	}
	if strings.Contains(t.config, "sched_switch") && !p.cfg.NoSchedEvents {
		out = append(out, p.schedule(f, began, work)...)
	}
	if !sliced {
		return out
	}
	return append(out, pftrace.Bundle(0,
		pftrace.Begin(began, appPID, thread, outer), pftrace.Begin(began+f.period/4, appPID, thread, task),
		pftrace.End(began+work-f.period/10, thread), pftrace.End(began+work, thread))...)
}

// schedule has the main thread wait for a core, run, and then wait for storage or the loader.
// A toolkit's runs from began, for all its work.
func (p *Phone) schedule(f tracedFrame, began, work time.Duration) []byte {
	const asleep, blocked = 1, 2
	const step = 10 * time.Microsecond
	end := p.bootTime(f.at) - 100*step
	w := f.work
	thread := mainThread
	from := p.bootTime(f.at) - time.Duration(f.vsyncs)*f.period
	if f.surface.Toolkit && !f.surface.InTextureView {
		from = began
		end = began + work + step
		w = Work{Main: work}
		thread = appPID
	}
	runs := from + w.Starved + step
	state := asleep
	if w.Faults > 0 {
		state = blocked
	}
	out := pftrace.Bundle(7,
		pftrace.Waking(from, thread),
		pftrace.Switch(from, 0, 0, otherThread),
		pftrace.Switch(runs, otherThread, asleep, thread),
		pftrace.Switch(min(runs+w.Main, end), thread, state, 0),
	)
	switch {
	case w.Faults > 0:
		out = append(out, pftrace.Bundle(5, pftrace.OnStorage(end, thread))...)
	case w.Loader > 0:
		out = append(out, pftrace.Bundle(5,
			pftrace.Switch(end-w.Loader, 0, 0, loaderThread),
			pftrace.Waking(end, thread),
			pftrace.Switch(end+step, loaderThread, asleep, 0),
		)...)
	}
	return out
}

func engineCalls(names ...string) []pftrace.Call {
	calls := []pftrace.Call{
		{Function: "__start_thread", Library: "libc.so"},
		{Function: "_ZL15__pthread_startPv", Library: "libc.so"},
		{Library: "base.apk!libunity.so", Offset: 0x5d2a10},
	}
	for _, name := range names {
		calls = append(calls, pftrace.Call{Function: name, Library: "libil2cpp.so"})
	}
	return calls
}

var (
	usualCalls  = engineCalls("_ZN5World6UpdateEf", "_ZN8Animator4StepEf")
	hitchCalls  = engineCalls("_ZN5World6UpdateEf", "_ZN7Spawner9SpawnWaveEi", "_ZN10Pathfinder9BuildGridEv")
	shaderCalls = engineCalls("_ZN6Camera6RenderEv", "_ZN6Shader16CreateGPUProgramEv")
	loaderCalls = append(engineCalls("_ZN11AssetBundle4LoadEPKc", "_ZN7Texture10DecompressEv"),
		pftrace.Call{Function: "memcpy", Library: "libc.so"})
)

// samples catches each thread once for each period of CPU time. A frame's work begins with its interval.
func (p *Phone) samples(t *tracing, process string) []byte {
	targets := t.setting("target_cmdline")
	if targets == nil {
		return nil
	}
	sampler := pftrace.Sampler{Hz: sampleHz}
	out := slices.Concat(pftrace.Package(Package, !p.cfg.NotProfileable), sampler.Restart(p.bootTime(t.began)))
	if !slices.Contains(targets, process) && (p.cfg.Android < 13 || !covers(targets, process)) {
		return out
	}
	due := map[int]time.Duration{}
	run := func(thread int, from, length time.Duration, calls []pftrace.Call) {
		if p.cfg.NotProfileable {
			calls = nil
		}
		for ; due[thread] < length; due[thread] += time.Second / sampleHz {
			out = append(out, sampler.Sample(from+due[thread], appPID, thread, calls...)...)
		}
		due[thread] -= length
	}
	for _, f := range t.frames {
		if p.isAppsOwn(f.surface) {
			from := p.bootTime(f.at) - time.Duration(f.vsyncs)*f.period
			calls := usualCalls
			if f.work.Main > f.period {
				calls = hitchCalls
				if f.work.Shader != "" {
					calls = shaderCalls
				}
			}
			run(mainThread, from, f.work.Main, calls)
			run(loaderThread, from, f.work.Loader, loaderCalls)
		}
	}
	return out
}
