package cost

import (
	"reflect"
	"testing"
)

func frameOf(frames, mainMs float64, gpu Need, doubts ...Doubt) *Frame {
	var sum Sum
	sum.AddFrames(frames)
	sum.Add(frames, Need{Part: Main, Thread: "Main", Ms: mainMs})
	sum.Add(frames, gpu, doubts...)
	return sum.Frame(50)
}

func TestPooledTimesCountByTheirFrames(t *testing.T) {
	light := frameOf(300, 4, Need{Part: GPU, Ms: 8})
	heavy := frameOf(100, 12, Need{Part: GPU, Ms: 16}, Doubt{Why: ClockHidden, LeastMs: 4, MostMs: 16})
	got := Pool(light, heavy)
	if *got.MainMs != 6 || *got.GPUMs != 10 || *got.HeadroomPercent != 50 || got.RenderMs != nil || got.Name(Main) != "Main" {
		t.Errorf("%+v", got)
	}
	if want := []Doubt{{Part: GPU, Why: ClockHidden, LeastMs: 7, MostMs: 10}}; !reflect.DeepEqual(got.Doubts, want) {
		t.Errorf("doubts %+v", got.Doubts)
	}
}

func TestAGPUWithoutACounterStillBoundsTheHeadroom(t *testing.T) {
	uncounted := Need{Part: GPU, Uncounted: true}
	idle := frameOf(100, 5, uncounted, Doubt{Why: NoCounter, MostMs: 15})
	if idle.GPUMs != nil || *idle.HeadroomPercent != 75 || *idle.AtEnd(Most, NoCounter).HeadroomPercent != 25 {
		t.Errorf("%+v", idle)
	}
	full := frameOf(100, 5, uncounted, Doubt{Why: NoCounter, LeastMs: 30, MostMs: 30})
	if *full.HeadroomPercent != -50 || *full.Against(25).HeadroomPercent != 25 || *Pool(full, full).HeadroomPercent != -50 {
		t.Errorf("%+v", full)
	}
}
