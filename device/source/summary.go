package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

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
	if err := checkSummary(&sum); err != nil {
		return stats.Run{}, err
	}

	run := stats.Run{Summary: sum}
	if opts.Label != "" {
		run.Summary.Label = &opts.Label
	}
	const finished = "a summary holds finished figures, so %s needs the run's recording or dump"
	ownPackage := opts.Filter.Layer == "" && sum.Layer.Package != nil && *sum.Layer.Package == opts.Filter.Package
	if opts.Filter != (stats.Filter{}) && !ownPackage && !slices.ContainsFunc(sum.Layer.Surfaces, opts.Filter.Matches) {
		return run, fmt.Errorf(finished+"; this one is of %s", opts.Filter, *cmp.Or(sum.Layer.Name, new("an unnamed layer")))
	}
	if opts.TargetFPS != 0 && (sum.TargetFPS == nil || *sum.TargetFPS != opts.TargetFPS) {
		return run, fmt.Errorf(finished, "another --target-fps")
	}
	return run, nil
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

// checkSummary refuses figures that were edited away: a missing one would read as 0, and might pass a gate.
func checkSummary(s *stats.Summary) error {
	if m, _ := s.Best(); m == nil && s.Stages == nil && s.Display == nil {
		return errors.New("no frames: the summary holds no figures")
	}
	for _, basis := range []stats.Basis{stats.Timestats, stats.Exact} {
		if m := s.In(basis); m != nil && (m.Frames < 1 || m.Histogram.Total() != m.Frames || m.AvgFPS <= 0 || m.AvgMs <= 0) {
			return fmt.Errorf("the summary is damaged: its %s figures do not add up", basis)
		}
	}
	return nil
}
