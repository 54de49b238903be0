package trace

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"frametop/stats/layer"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/summary"
)

// The choice of the layer to follow, and of the processes to look into.

// layerList returns the layers with the likeliest game first.
func (t *Trace) layerList() []summary.LayerInfo {
	list := []summary.LayerInfo{}
	for _, l := range t.Layers {
		id := sample.Identify(l.Name)
		list = append(list, summary.LayerInfo{Name: l.Name, Package: maybe.Of(id.Package), Kind: id.Kind, Frames: len(l.Frames)})
	}
	layer.Sort(list)
	return list
}

// choose returns nil where the display's frames have to stand in for the app's.
func (t *Trace) choose(filter sample.Filter, likeliestFirst []summary.LayerInfo) (*Layer, error) {
	anyLayer := filter.Layer == ""
	if anyLayer && t.looksLikeSurfaceView() {
		return nil, nil
	}
	for _, info := range likeliestFirst {
		if filter.Matches(sample.Identify(info.Name)) {
			i := slices.IndexFunc(t.Layers, func(l Layer) bool { return l.Name == info.Name })
			return &t.Layers[i], nil
		}
	}
	appMayHaveRun := filter.Package == "" || len(t.processesOf(filter.Package)) > 0 || len(t.Layers) == 0
	if anyLayer && appMayHaveRun {
		return nil, nil
	}
	return nil, &session.NoFramesError{Filter: filter, Layers: likeliestFirst}
}

// displayFrame returns the index of the first display frame with a token.
func (t *Trace) displayFrame(token int64) (index int, found bool) {
	return slices.BinarySearchFunc(t.Display, token, func(f Frame, token int64) int { return cmp.Compare(f.Token, token) })
}

// looksLikeSurfaceView reports whether over two thirds of the display's frames show no surface frame.
// Something that FrameTimeline does not see is drawing then, as a SurfaceView game does.
func (t *Trace) looksLikeSurfaceView() bool {
	const fewest = 30 // such frames
	hasSurfaceFrame := make([]bool, len(t.Display))
	for _, l := range t.Layers {
		for _, f := range l.Frames {
			if i, found := t.displayFrame(f.Token); found {
				hasSurfaceFrame[i] = true
			}
		}
	}
	var all, without int
	for i, f := range t.Display {
		if i > 0 && f.Token == t.Display[i-1].Token {
			continue
		}
		all++
		if !hasSurfaceFrame[i] {
			without++
		}
	}
	return without >= fewest && 3*without > 2*all
}

// maxProcesses bounds the passes over a trace, which take one for each of the app's processes.
const maxProcesses = 8

// gameProcesses are those whose slices and samples count.
func (t *Trace) gameProcesses(chosen *Layer, pkg string) []int32 {
	switch {
	case chosen != nil && chosen.PID != 0:
		return []int32{chosen.PID}
	case pkg != "":
		return t.processesOf(pkg)
	case t.Sampler != nil && t.sampledOneApp():
		return t.Sampler.Processes
	}
	return nil
}

// sampledOneApp reports whether all call stacks are of one app, which must then be the one that is meant.
func (t *Trace) sampledOneApp() bool {
	sampled := t.Sampler.Processes
	if len(sampled) == 1 {
		return true
	}
	apps := map[string]bool{}
	named := 0
	for name, pid := range t.Processes {
		if slices.Contains(sampled, pid) {
			apps[packageOf(name)] = true
			named++
		}
	}
	return len(apps) == 1 && named >= len(sampled) && len(sampled) <= maxProcesses
}

// packageOf takes the name of a process, such as "com.example.game:unity".
func packageOf(process string) string {
	pkg, _, _ := strings.Cut(process, ":")
	return pkg
}

// processesOf includes an app's children, since an engine may run in one.
func (t *Trace) processesOf(pkg string) []int32 {
	var pids []int32
	for _, name := range slices.Sorted(maps.Keys(t.Processes)) {
		if sample.OwnsProcess(pkg, name) && len(pids) < maxProcesses {
			pids = append(pids, t.Processes[name])
		}
	}
	return pids
}
