package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	fastjson "github.com/segmentio/encoding/json"

	"frametop/device/dumpsys"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// loadSummary reads the JSON object that starts at text[from].
func loadSummary(text []byte, from int, opts sample.Options) (result.Summarized, error) {
	var file struct {
		summary.Summary
		Overview   json.RawMessage `json:"overview"`
		Comparison int             `json:"comparison_schema"`
		Bench      int             `json:"bench_schema"`
		Doctor     int             `json:"doctor_schema"`
		Trend      int             `json:"trend_schema"`
	}
	if err := checkSize(text[from:]); err != nil {
		return result.Summarized{}, err
	}
	// A newer summary may not fit this one's types, so its schema is looked at before any error.
	rest, err := fastjson.Parse(text[from:], &file, fastjson.DontCopyRawMessage)
	if err != nil { // only the standard decoder reads on past a fault, and says where it was
		err = cmp.Or(json.NewDecoder(bytes.NewReader(text[from:])).Decode(&file), err)
	}
	sum := file.Summary
	switch {
	case sum.Schema > summary.Schema:
		return result.Summarized{}, fmt.Errorf("the summary has schema %d, and this frametop reads up to schema %d; get a newer frametop",
			sum.Schema, summary.Schema)
	case file.Comparison > 0:
		return result.Summarized{}, fmt.Errorf("this is a comparison, %w", ErrNoRun)
	case file.Doctor > 0:
		return result.Summarized{}, fmt.Errorf("this is what doctor printed, %w; report on the folder of its --save", ErrNoRun)
	case file.Bench+file.Trend > 0:
		return result.Summarized{}, fmt.Errorf("this is a report on many runs, %w", ErrNoRun)
	case err != nil:
		line := lineAt(text, from+faultAt(err, len(text)))
		return result.Summarized{}, fmt.Errorf("line %d: the JSON summary is cut off or damaged: %w", line, err)
	case sum.Schema < 1 || sum.Source == "":
		return result.Summarized{}, foreignJSON(lineAt(text, from))
	}
	if file.Overview != nil && !opts.NoOverview {
		if err := fastjson.Unmarshal(file.Overview, &sum.Overview); err != nil {
			return result.Summarized{}, fmt.Errorf("the summary's overview is damaged: %w", err)
		}
	}
	end := len(text) - len(rest)
	if at := moreJSON.FindIndex(text[end:]); at != nil {
		line := lineAt(text, end+at[0])
		return result.Summarized{}, fmt.Errorf("line %d: more JSON follows the summary; keep each run in a file of its own", line)
	}
	object := text[from:end]
	around := slices.Concat(text[:from], bytes.Repeat([]byte("\n"), bytes.Count(object, []byte("\n"))), text[end:])
	if err := dumpsys.Joined(around, dumpsys.Unknown); err != nil {
		return result.Summarized{}, err
	}
	if err := cmp.Or(checkFigures(object), checkOverview(sum.Overview)); err != nil {
		return result.Summarized{}, fmt.Errorf("the summary is damaged: %w", err)
	}
	if err := checkSummary(&sum); err != nil {
		return result.Summarized{}, err
	}

	if !opts.CrashMessages {
		for i := range sum.Exits {
			sum.Exits[i].Backtrace = sample.WithoutMessages(sum.Exits[i].Backtrace)
		}
	}
	run := result.Open(sum)
	if opts.Setup.Tags != nil {
		run.Setup = run.Setup.With(opts.Setup.Tags)
	}
	if opts.Label != "" {
		run.Label = &opts.Label
	}
	return run.Whole(result.Everything), checkChoices(&sum, opts)
}

// checkChoices refuses options that the summary was not made with.
func checkChoices(sum *summary.Summary, opts sample.Options) error {
	switch {
	case !passesFilter(sum.Layer, opts.Filter):
		return fmt.Errorf("%w; this one is of %s", finished(opts.Filter.String()), *cmp.Or(sum.Layer.Name, new("an unnamed layer")))
	case opts.IdleOver != 0 && maybe.Value(sum.Rests).OverMs != units.Millis(opts.IdleOver):
		return finished("another --idle-over")
	case opts.TargetFPS != 0 && maybe.Value(sum.TargetFPS) != opts.TargetFPS:
		return ErrOtherTarget
	}
	return nil
}

func passesFilter(layer summary.Layer, filter sample.Filter) bool {
	if filter == (sample.Filter{}) || filter == (sample.Filter{Package: maybe.Value(layer.Package)}) {
		return true
	}
	return slices.ContainsFunc(layer.Surfaces, func(name string) bool { return filter.Matches(sample.Identify(name)) })
}

// ErrNoRun is for JSON that is whole, but is a report or another program's file.
var ErrNoRun = errors.New("not the summary of one run")

func foreignJSON(line int) error {
	return fmt.Errorf("line %d: this JSON is not a frametop summary, and so %w; %s", line, ErrNoRun, readable)
}

// ErrFinished is for a choice that only the run's frames could answer.
var ErrFinished = errors.New("a summary holds finished figures")

func finished(choice string) error {
	return fmt.Errorf("%w, so %s needs the run's recording or dump", ErrFinished, choice)
}

// ErrOtherTarget comes with a summary that is whole, but was judged against another target than the one asked for.
var ErrOtherTarget = finished("another --target-fps")

var moreJSON = regexp.MustCompile(`\{\s*"`)

func faultAt(err error, otherwise int) int {
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return int(e.Offset)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return int(e.Offset)
	}
	return otherwise
}
