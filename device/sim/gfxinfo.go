package sim

import (
	"cmp"
	"fmt"
	"time"
)

const framestatsHeader = "Flags,FrameTimelineVsyncId,IntendedVsync,Vsync,InputEventId,HandleInputStart,AnimationStart," +
	"PerformTraversalsStart,DrawStart,FrameDeadline,FrameInterval,FrameStartTime,SyncQueued,SyncStart,IssueDrawCommandsStart," +
	"SwapBuffers,FrameCompleted,DequeueBufferDuration,QueueBufferDuration,GpuCompleted,SwapBuffersCompleted,DisplayPresentTime," +
	"CommandSubmissionCompleted,"

// began is the vsync at which the app started on the frame.
func (f frame) began() time.Duration { return f.at - time.Duration(f.vsyncs+1)*f.period }

// gfxinfo goes by the name of a process.
func (p *Phone) gfxinfo(process string) []byte {
	if process != Package && process != p.cfg.Process {
		return fmt.Appendf(nil, "No process found for: %s\n", process)
	}
	uptime := (p.uptime + p.now).Milliseconds()
	out := fmt.Appendf(nil, "Applications Graphics Acceleration Info:\nUptime: %d Realtime: %[1]d\n\n"+
		"** Graphics info for pid %d [%s] **\n", uptime, appPID, process)
	for _, s := range p.surfaces {
		if !s.Toolkit || process != cmp.Or(p.cfg.Process, Package) {
			continue
		}
		out = fmt.Appendf(out, "\nTotal frames rendered: %d\n\nProfile data in ms:\n\n---PROFILEDATA---\n%s\n", s.next.n, framestatsHeader)
		for _, f := range s.newest(120) {
			out = appendFramestats(out, f, p.uptime)
		}
		out = append(out, "---PROFILEDATA---\n"...)
	}
	return out
}

func appendFramestats(out []byte, f frame, uptime time.Duration) []byte {
	// In shares of a period: delay, input, animation, layout, draw, sync, command issue, swap, GPU.
	shares := [...]float64{0.02, 0.02, 0.04, 0.06, 0.08, 0.02, 0.12, 0.03, 0.14}
	if f.vsyncs > 1 {
		culprits := [...]int{3, 3, 3, 3, 4, 4, 6, 8, 0, 3}
		shares[culprits[int(f.luck*float64(len(culprits)))]] += float64(f.vsyncs - 1)
	}
	t := [len(shares) + 1]time.Duration{uptime + f.began()}
	for i, share := range shares {
		t[i+1] = t[i] + time.Duration(share*(0.8+0.4*f.luck)*float64(f.period))
	}
	touch := 0
	if f.at/(2*time.Second)%2 == 0 {
		touch = f.n + 1
	}
	// The period stands under FrameStartTime, and the start under FrameInterval, as on real phones.
	for _, v := range []time.Duration{
		0, time.Duration(f.n), t[0], t[0], time.Duration(touch), t[1], t[2], t[3], t[4], t[0] + f.period, t[1], f.period,
		t[5], t[5], t[6], t[7], t[9], 0, 0, t[9], t[8], uptime + f.at, t[8],
	} {
		out = fmt.Appendf(out, "%d,", int64(v))
	}
	return append(out, '\n')
}
