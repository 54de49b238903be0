package live

import (
	"cmp"

	"frametop/stats/sample"
	"frametop/stats/summary"
)

// targets are the frame rates that a live run may be judged against. Each is 0 if there is none.
type targets struct {
	given   float64 // by the flag, and later by the key
	ofPhone float64 // the budget's, which gives way to the user's
	inForce float64 // the one that the session has

	forPhone func(summary.Device) float64
}

// TargetByPhone has f give the target once the phone is known, unless the user gives one. It must come before Measure.
func (r *Monitor) TargetByPhone(f func(summary.Device) float64) { r.targets.forPhone = f }

// SetTarget judges the run against a frame rate, as if --target-fps had given it. 0 is as if the flag had not been given.
func (r *Monitor) SetTarget(fps float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended { // the recording would no longer agree with the summary
		return
	}
	r.targets.given = fps
	r.updateTarget()
}

// GivenTarget is the rate that the user gave last, or 0.
func (r *Monitor) GivenTarget() float64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.targets.given
}

func (r *Monitor) targetPhone(phone sample.Phone) {
	if r.targets.forPhone != nil {
		r.targets.ofPhone = r.targets.forPhone(summary.DeviceOf(phone, nil))
		r.updateTarget()
	}
}

func (r *Monitor) updateTarget() {
	if fps := cmp.Or(r.targets.given, r.targets.ofPhone); fps != r.targets.inForce {
		r.targets.inForce = fps
		r.add(sample.Sample{At: r.last, Events: []sample.Event{{Kind: sample.EventTarget, FPS: fps}}})
	}
}
