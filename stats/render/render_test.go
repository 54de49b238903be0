package render

import (
	"testing"
	"time"
)

func TestOfTwoStagesThatTieTheLongerComesFirst(t *testing.T) {
	const ms = time.Millisecond
	late := func(at time.Duration, stage Stage, length time.Duration) Frame {
		f := Frame{At: at, Total: length, Deadline: 16 * ms, Period: 16 * ms}
		f.Stages[stage] = length
		return f
	}
	var tally Tally
	tally.Add(&Reading{Frames: []Frame{late(100*ms, Delay, 20*ms), late(200*ms, Animation, 70*ms)}}, 0)
	if first := tally.Stages().Stages[0]; first.Stage != Animation || first.BlamedFrames != 1 {
		t.Errorf("%+v", first)
	}
}
