package source

import (
	"bytes"
	"testing"

	"frametop/device/sim/pftrace"
	"frametop/stats/maybe"
	"frametop/stats/sample"
)

func TestDisplayFramesAreAnAppsOnlyIfItDrewThem(t *testing.T) {
	const otherPID = 88
	for name, c := range map[string]struct {
		draws       func(frame int) bool
		overwritten int // chunks of the slices' buffer
		named       bool
	}{
		"every frame":                    {draws: func(int) bool { return true }, named: true},
		"all but a status bar's":         {draws: func(n int) bool { return n%10 != 0 }, named: true},
		"a video beside the game":        {draws: func(n int) bool { return n%2 == 0 }},
		"only after another game":        {draws: func(n int) bool { return n > 200 }},
		"its older slices are lost":      {draws: func(n int) bool { return n > 200 }, overwritten: 9, named: true},
		"slices are lost, and it's idle": {draws: func(int) bool { return false }, overwritten: 9},
	} {
		tr := newTracer(false)
		tr.add(pftrace.Process(otherPID, "org.other"),
			pftrace.Config("", "linux.ftrace", "android.surfaceflinger.frametimeline"), pftrace.Overwritten(c.overwritten, 0))
		for n := range 300 {
			tr.steady(1)
			if c.draws(n) {
				tr.add(pftrace.Bundle(1, pftrace.Begin(tr.at, otherPID, otherPID, "queueBuffer"), pftrace.End(tr.at+milli, otherPID)))
			}
		}
		run, err := Load(bytes.NewReader(tr.data), sample.Options{Filter: sample.Filter{Package: "org.other"}})
		if err != nil {
			t.Fatal(name, err)
		}
		s := run.Summary
		if named := s.Layer.Package != nil; named != c.named || (len(s.Failures) == 0) != c.named {
			t.Errorf("%s: package %q, failures %q", name, maybe.Value(s.Layer.Package), s.Failures)
		}
	}
}
