package source

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
)

// The limits on a summary's parts. A run with all the markers that it may have stays within them.
const (
	maxObjects = 400_000
	maxValues  = 4_000_000
)

// checkSize comes before decoding, in which two bytes of JSON can become a kilobyte.
func checkSize(text []byte) error {
	if bytes.Count(text, []byte("{")) > maxObjects || bytes.Count(text, []byte(",")) > maxValues {
		return fmt.Errorf("the summary is over the limit of %d objects or %d values", maxObjects, maxValues)
	}
	return nil
}

// checkFigures walks the JSON beside the type that it was read into. It leaves the overview, which is most of the file, to checkOverview.
func checkFigures(object []byte) error {
	var members map[string]json.RawMessage
	if _, err := json.Parse(object, &members, json.ZeroCopy); err != nil {
		return err
	}
	delete(members, "overview")
	tree := map[string]any{} // JSON of any shape
	for name, text := range members {
		var member any
		if _, err := json.Parse(text, &member, json.ZeroCopy); err != nil {
			return err
		}
		tree[name] = member
	}
	return checkValue(tree, reflect.TypeFor[summary.Summary](), nil)
}

func checkOverview(o *summary.Overview) error {
	if o == nil {
		return nil
	}
	lists := map[series.Name][]*float64{"fps": o.FPS, "worst_ms": o.WorstMs}
	maps.Copy(lists, o.Series)
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		path := string(name) + "." + string(series.Mean)
		for _, x := range lists[name] {
			if x != nil && !figure.InRange(path, *x) {
				return fmt.Errorf("%g is no possible %s in the overview", *x, name)
			}
		}
	}
	return nil
}

// checkValue refuses a number that no run gives. It also refuses JSON that lacks a number or a flag which is never null,
// since that would read as 0 and might pass a check. Older files lack newer fields, so a field that is added to a released object
// must be a pointer, or have a `with` tag that names a field which was added together with it.
func checkValue(v any, t reflect.Type, path []string) error {
	if t.Kind() == reflect.Pointer {
		if v == nil {
			return nil
		}
		t = t.Elem()
	}
	required := false
	switch t.Kind() {
	case reflect.Int, reflect.Float64, reflect.Bool:
		required = true
		if x, isNumber := v.(float64); isNumber && !figure.InRange(strings.Join(path, "."), x) {
			return fmt.Errorf("%g is no possible %s", x, strings.Join(path, "."))
		}
	case reflect.Slice:
		required = len(path) == 1 && (path[0] == "pauses" || path[0] == "gaps")
		items, _ := v.([]any)
		for _, item := range items {
			if err := checkValue(item, t.Elem(), path); err != nil {
				return err
			}
		}
	case reflect.Map:
		members, _ := v.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if err := checkValue(members[name], t.Elem(), append(path, name)); err != nil {
				return err
			}
		}
	case reflect.Struct:
		members, _ := v.(map[string]any)
		if err := checkMembers(members, t, path); err != nil {
			return err
		}
	default:
	}
	if required && v == nil {
		return fmt.Errorf("%s is missing", strings.Join(path, "."))
	}
	return nil
}

func checkMembers(members map[string]any, t reflect.Type, path []string) (err error) {
	for f := range t.Fields() {
		if f.Anonymous {
			err = checkMembers(members, f.Type, path)
		} else if name, checked := memberToCheck(f, members); checked {
			err = checkValue(members[name], f.Type, append(path, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// memberToCheck returns a field's name in JSON, and whether the object has that member or ought to have it.
func memberToCheck(f reflect.StructField, members map[string]any) (name string, checked bool) {
	name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
	if name == "" || name == "-" {
		return "", false
	}
	with := f.Tag.Get("with")
	fileIsOlder := with != "" && members[with] == nil
	optional := options != "" || fileIsOlder
	return name, !optional || members[name] != nil
}

// checkSummary refuses figures that contradict each other.
func checkSummary(s *summary.Summary) error {
	if m, _ := s.Best(); m == nil && s.Stages == nil && s.Display == nil && len(s.Failures) == 0 {
		return errors.New("no frames: the summary holds no figures")
	}
	if len(s.Segments) > sample.MaxMarkers+1 || len(s.Layers) > sample.MaxLayers {
		return fmt.Errorf("the summary is over the limit of %d markers or %d layers", sample.MaxMarkers, sample.MaxLayers)
	}
	if s.Overview != nil && !overviewAddsUp(s.Overview) {
		return errors.New("the summary is damaged: its overview does not add up")
	}
	for _, part := range slices.Concat([]summary.Segment{{Figures: s.Figures}}, s.Segments, s.PooledSegments) {
		for _, basis := range []frames.Basis{frames.Timestats, frames.Exact} {
			if m := part.In(basis); m != nil && !addsUp(m) {
				return fmt.Errorf("the summary is damaged: its %s figures do not add up", basis)
			}
		}
	}
	return nil
}

func overviewAddsUp(o *summary.Overview) bool {
	const shortestStepS, longestStepS = 0.001, 1e6 // far beyond what any run gives
	stepIsPossible := o.StepS >= shortestStepS && o.StepS <= longestStepS
	lengthIsPossible := len(o.FPS) > 0 && len(o.FPS) <= summary.MaxOverviewPoints
	return stepIsPossible && lengthIsPossible && len(o.WorstMs) == len(o.FPS)
}

// addsUp reports whether the metrics are possible, and agree with their histogram.
func addsUp(m *frames.Metrics) bool {
	var sum frames.Histogram
	for _, r := range m.Rates {
		if r.Hz < 1 || r.Hz > 1000 || r.PaceMs <= 0 || min(r.JankyFrames, r.BelowTargetFrames) < 0 {
			return false
		}
		sum.Add(&r.Histogram)
	}
	countsAgree := m.Frames > 0 && m.Histogram.Total() == m.Frames
	ratesAgree := len(m.Rates) == 0 || sum == m.Histogram
	figuresArePossible := m.AvgFPS > 0 && m.AvgMs > 0 && m.JankyFrames >= 0
	return countsAgree && ratesAgree && figuresArePossible
}
