package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"frametop/stats/coll"
	"frametop/stats/result"
	"frametop/stats/stack"
	"frametop/stats/summary"
	"frametop/ui/plain"
)

func jankTypesSection(c *summary.Causes) section {
	out := section{title: "Causes: jank types", table: table{head: []string{"Jank type", "Present type", "Frames"}, numeric: 2}}
	for _, count := range c.JankTypes {
		out.table.add(count.JankType, count.PresentType, plain.Count(count.Frames))
	}
	if c.JankNote != nil {
		out.notes = []string{*c.JankNote}
	}
	return out
}

const stackSeparator = " › "

func stacksSection(stacks []summary.JankStack) section {
	t := table{head: []string{"Cost", "Self", "Frames", "Worst", "Thread", "Stack"}, wraps: true}
	for _, s := range stacks {
		t.add(fmt.Sprintf("%.1f ms", s.TotalMs), fmt.Sprintf("%.1f ms", s.SelfMs), plain.Count(s.Frames), fmt.Sprintf("%.1f ms", s.WorstMs),
			plain.Or("%s", s.Thread), strings.Join(s.Stack, stackSeparator))
	}
	return section{title: "Causes: jank stacks (the app's slices during janky frames)", table: t}
}

func callStacksSection(c *summary.Causes) section {
	const listed = 10
	out := section{
		title: "Call stacks in janky frames",
		table: table{head: []string{"Time", "Samples", "Thread", "Function ‹ its callers"}, wraps: true},
	}
	for _, s := range c.CallStacks[:min(len(c.CallStacks), listed)] {
		out.table.add(fmt.Sprintf("%.0f ms", s.TotalMs), plain.Count(s.Samples), s.Thread, s.Lead)
	}
	if n := c.Samples; n != nil && len(c.CallStacks) > 0 {
		leaves := coll.Map(n.Leaves[:min(len(n.Leaves), 3)], func(l stack.Leaf) string {
			return fmt.Sprintf("%s (%d)", l.Function, l.Samples)
		})
		out.sentences = []string{fmt.Sprintf("%s of the app's %s samples lie in janky frames, most often in %s.",
			plain.Count(n.Janky), plain.Count(n.All), strings.Join(leaves, ", "))}
		out.notes = []string{"Threads that draw are ranked above others. -o FILE.pprof writes every stack, for a flame graph."}
	}
	for _, row := range out.table.rows {
		if strings.Contains(row[3], ".so+0x") {
			out.notes = append(out.notes, "A file and an offset stand for a stripped library; --symbols DIR names them.")
			break
		}
	}
	return out
}

// writeProfile writes the call stacks for pprof.
func writeProfile(w io.Writer, run *result.Summarized) error {
	if run == nil {
		return errors.New("only one run has call stacks")
	}
	clusters := run.CallStacks
	if clusters == nil { // a saved summary has the costliest
		clusters = run.Summary.Causes.CallStacks
	}
	if len(clusters) == 0 {
		why := cmp.Or(run.Summary.Causes.NotMeasured.CallStacks, "they come from --stacks, with frametop trace or --trace-over")
		return errors.New("there are no call stacks: " + why)
	}
	cpu := &profile.ValueType{Type: "cpu", Unit: "nanoseconds"}
	p := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}, cpu},
		PeriodType: cpu,
		Comments:   []string{"Call stacks sampled in janky frames, by frametop"},
		Mapping:    []*profile.Mapping{{ID: 1, File: gameName(&run.Summary), HasFunctions: true}},
	}
	places := map[string]*profile.Location{}
	for _, c := range clusters {
		sample := &profile.Sample{
			Value: []int64{int64(c.Samples), int64(c.TotalMs * float64(time.Millisecond))},
			Label: map[string][]string{"thread": {plain.Safe(c.Thread)}},
		}
		for _, name := range c.Stack {
			if places[name] == nil {
				id := uint64(len(places) + 1)
				p.Function = append(p.Function, &profile.Function{ID: id, Name: plain.Safe(name)})
				places[name] = &profile.Location{ID: id, Mapping: p.Mapping[0], Line: []profile.Line{{Function: p.Function[id-1]}}}
				p.Location = append(p.Location, places[name])
			}
			sample.Location = append(sample.Location, places[name])
		}
		p.Sample = append(p.Sample, sample)
	}
	return p.Write(w)
}
