package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	toml "github.com/pelletier/go-toml/v2"

	"frametop/device/source"
	"frametop/stats/coll"
	"frametop/stats/frames"
	"frametop/stats/gate"
)

// budgetFile is the TOML of --budget. It is decoded twice. With plain strings, an error is about how a key is written.
// With the types that parse their text, an error is about a value, and has its line.
type budgetFile[Conditions, Limits, Phone, Unsure, Judge any] struct {
	Ignore        []string   `toml:"ignore"`
	TargetFPS     float64    `toml:"target_fps"`
	Require       Conditions `toml:"require"`
	MaxRegression Limits     `toml:"max_regression"`
	CannotTell    Unsure     `toml:"cannot_tell"`
	Judge         Judge      `toml:"judge"`
	Rules         []struct {
		Phones        []Phone    `toml:"phones"`
		Scene         string     `toml:"scene"`
		TargetFPS     float64    `toml:"target_fps"`
		Require       Conditions `toml:"require"`
		MaxRegression Limits     `toml:"max_regression"`
	} `toml:"rule"`
}

// An empty text is a list that is set and empty: it lifts an earlier rule's.
type (
	conditions   struct{ list gate.Requirements }
	limits       struct{ list []gate.Limit }
	phonePattern struct{ text string }
)

// These are structs because the decoder fills a string type without asking its UnmarshalText.
type (
	unsurePolicy struct{ gate.UnsurePolicy }
	judging      struct{ gate.Judging }
)

func (c *conditions) UnmarshalText(text []byte) (err error) {
	c.list = gate.Requirements{}
	if len(text) > 0 {
		c.list, err = gate.Parse(string(text))
	}
	return err
}

func (l *limits) UnmarshalText(text []byte) (err error) {
	l.list = []gate.Limit{}
	if len(text) > 0 {
		l.list, err = gate.ParseLimits(string(text))
	}
	return err
}

func (p *phonePattern) UnmarshalText(text []byte) error {
	p.text = string(text)
	_, err := path.Match(p.text, "")
	return err
}

func readBudget(name string) (gate.Budget, error) {
	file, err := decodeBudget(name)
	if err != nil {
		return gate.Budget{}, err
	}
	top := gate.Rule{TargetFPS: file.TargetFPS, Require: file.Require.list, Limits: file.MaxRegression.list}
	b := gate.Budget{File: name, Ignore: file.Ignore, Rules: []gate.Rule{top}}
	b.CannotTell = file.CannotTell.UnsurePolicy
	b.Judge = file.Judge.Judging
	for _, r := range file.Rules {
		b.Rules = append(b.Rules, gate.Rule{
			Phones:    coll.Map(r.Phones, func(p phonePattern) string { return p.text }),
			Scene:     r.Scene,
			TargetFPS: r.TargetFPS,
			Require:   r.Require.list,
			Limits:    r.MaxRegression.list,
		})
	}
	for _, r := range b.Rules {
		err = cmp.Or(err, frames.CheckTarget(r.TargetFPS))
	}
	if err == nil && !slices.ContainsFunc(b.Rules, gate.Rule.Checks) && b.Ignore == nil {
		err = errors.New("it has no require or max_regression, and so would pass anything")
	}
	return b, err
}

func decodeBudget(name string) (file budgetFile[conditions, limits, phonePattern, unsurePolicy, judging], err error) {
	raw, err := os.ReadFile(name)
	if err != nil {
		return file, err
	}
	decoder := func() *toml.Decoder {
		return toml.NewDecoder(source.AsText(bytes.NewReader(raw))).DisallowUnknownFields()
	}
	if err := decoder().Decode(new(budgetFile[string, string, string, string, string])); err != nil {
		return file, explainShape(err)
	}
	err = decoder().Decode(&file)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return file, fmt.Errorf("line %d: %w", line, err)
	}
	return file, err
}

// keyExamples show how each key is written.
var keyExamples = map[string]string{
	"ignore":         `ignore = ["loading"]`,
	"require":        `require = "avg_fps>=55,p99_ms<=34"`,
	"max_regression": `max_regression = "avg_fps=3pct"`,
	"target_fps":     `target_fps = 30`,
	"cannot_tell":    `cannot_tell = "warn"`,
	"judge":          `judge = "median"`,
	"rule":           `[[rule]]`,
	"phones":         `phones = ["Pixel 8"]`,
	"scene":          `scene = "boss"`,
}

// explainShape says what to write. The decoder's own words are about Go's types.
func explainShape(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: unknown key %q; the keys are require, max_regression and target_fps, "+
			"with ignore, cannot_tell and judge at the top, and phones and scene in a [[rule]]",
			line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	bad, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	line, _ := bad.Position()
	if key := bad.Key(); len(key) > 0 && keyExamples[key[len(key)-1]] != "" {
		return fmt.Errorf("line %d: write it like this: %s", line, keyExamples[key[len(key)-1]])
	}
	return fmt.Errorf("line %d: %w; a line looks like this: %s", line, err, keyExamples["require"])
}
