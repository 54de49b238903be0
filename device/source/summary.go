package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"frametop/stats"
)

// loadSummary reads the JSON object that starts at text[from].
func loadSummary(text []byte, from int, opts stats.Options) (stats.Run, error) {
	var file struct {
		stats.Summary
		Comparison int `json:"comparison_schema"`
	}
	dec := json.NewDecoder(bytes.NewReader(text[from:]))
	// A newer summary may not fit this one's types, so its schema is looked at before any error.
	err := dec.Decode(&file)
	sum := file.Summary
	switch {
	case sum.Schema > stats.Schema:
		return stats.Run{}, fmt.Errorf("the summary has schema %d, and this frametop reads up to schema %d; get a newer frametop", sum.Schema, stats.Schema)
	case file.Comparison > 0:
		return stats.Run{}, errors.New("this is a comparison, not the summary of one run")
	case err != nil:
		return stats.Run{}, fmt.Errorf("line %d: the JSON summary is cut off or damaged: %w", lineAt(text, from+faultAt(err, len(text))), err)
	case sum.Schema < 1 || sum.Source == "":
		return stats.Run{}, fmt.Errorf("line %d: this JSON is not a frametop summary; %s", lineAt(text, from), readable)
	}
	if end := from + int(dec.InputOffset()); jsonObject.Match(text[end:]) {
		return stats.Run{}, fmt.Errorf("line %d: more JSON follows the summary; keep each run in a file of its own", lineAt(text, end))
	}
	if path := absent(text[from:from+int(dec.InputOffset())], reflect.TypeFor[stats.Summary](), ""); path != "" {
		return stats.Run{}, fmt.Errorf("the summary is damaged: %s is missing", path[1:])
	}
	if err := checkSummary(&sum); err != nil {
		return stats.Run{}, err
	}

	run := stats.Run{Summary: sum}
	if opts.Label != "" {
		run.Summary.Label = &opts.Label
	}
	ownPackage := opts.Filter.Layer == "" && sum.Layer.Package != nil && *sum.Layer.Package == opts.Filter.Package
	switch {
	case opts.Filter != (stats.Filter{}) && !ownPackage && !slices.ContainsFunc(sum.Layer.Surfaces, opts.Filter.Matches):
		return run, fmt.Errorf(finished+"; this one is of %s", opts.Filter, *cmp.Or(sum.Layer.Name, new("an unnamed layer")))
	case opts.IdleOver != 0 && (sum.Rests == nil || sum.Rests.OverMs != stats.Millis(opts.IdleOver)):
		return run, fmt.Errorf(finished, "another --idle-over")
	case opts.TargetFPS != 0 && (sum.TargetFPS == nil || *sum.TargetFPS != opts.TargetFPS):
		return run, ErrOtherTarget
	}
	return run, nil
}

const finished = "a summary holds finished figures, so %s needs the run's recording or dump"

// ErrOtherTarget comes with a summary that is whole, but was judged against another target than the one asked for.
var ErrOtherTarget = fmt.Errorf(finished, "another --target-fps")

// absent returns the path of a number or flag that the JSON lacks although it is never null, or else "".
// It would read as 0, and might pass a check. So a field that is added to a released object must be a pointer.
func absent(data json.RawMessage, t reflect.Type, path string) string {
	null := len(data) == 0 || string(data) == "null"
	switch t.Kind() {
	case reflect.Int, reflect.Float64, reflect.Bool:
		if null {
			return path
		}
	case reflect.Pointer:
		if !null {
			return absent(data, t.Elem(), path)
		}
	case reflect.Slice:
		if null && (path == ".pauses" || path == ".gaps") {
			return path
		}
		var items []json.RawMessage
		_ = json.Unmarshal(data, &items) // the whole has been decoded already
		for _, item := range items {
			if at := absent(item, t.Elem(), path+"[]"); at != "" {
				return at
			}
		}
	case reflect.Struct:
		var members map[string]json.RawMessage
		_ = json.Unmarshal(data, &members)
		for _, f := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			if name == "" || name == "-" {
				continue
			}
			if at := absent(members[name], f.Type, path+"."+name); at != "" {
				return at
			}
		}
	default:
	}
	return ""
}

func faultAt(err error, otherwise int) int {
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return int(e.Offset)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return int(e.Offset)
	}
	return otherwise
}

// checkSummary refuses figures that contradict each other.
func checkSummary(s *stats.Summary) error {
	if m, _ := s.Best(); m == nil && s.Stages == nil && s.Display == nil {
		return errors.New("no frames: the summary holds no figures")
	}
	for _, basis := range []stats.Basis{stats.Timestats, stats.Exact} {
		if m := s.In(basis); m != nil && !addsUp(m) {
			return fmt.Errorf("the summary is damaged: its %s figures do not add up", basis)
		}
	}
	return nil
}

func addsUp(m *stats.Metrics) bool {
	var sum stats.Histogram
	for _, r := range m.Rates {
		if r.Hz < 1 || r.Hz > 1000 || r.PaceMs <= 0 || min(r.JankyFrames, r.BelowTargetFrames) < 0 {
			return false
		}
		sum.Add(&r.Histogram)
	}
	return m.Frames > 0 && m.Histogram.Total() == m.Frames && m.AvgFPS > 0 && m.AvgMs > 0 && m.JankyFrames >= 0 &&
		(len(m.Rates) == 0 || sum == m.Histogram)
}
