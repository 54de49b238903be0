package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	toml "github.com/pelletier/go-toml/v2"

	"frametop/device/source"
	"frametop/stats/frames"
	"frametop/stats/gate"
)

// budgetFile is the TOML of --budget. Its values are read as they are decoded, so that an error has its line.
type budgetFile struct {
	Ignore []string `toml:"ignore"`
	budgetKeys
	Rules []struct {
		Phones []phonePattern `toml:"phones"`
		Scene  string         `toml:"scene"`
		budgetKeys
	} `toml:"rule"`
}

type budgetKeys struct {
	TargetFPS     float64    `toml:"target_fps"`
	Require       conditions `toml:"require"`
	MaxRegression limits     `toml:"max_regression"`
}

// An empty text is a list that is set and empty: it lifts an earlier rule's.
type (
	conditions   struct{ list gate.Requirements }
	limits       struct{ list []gate.Limit }
	phonePattern struct{ text string }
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

func (k budgetKeys) rule() gate.Rule {
	return gate.Rule{TargetFPS: k.TargetFPS, Require: k.Require.list, Limits: k.MaxRegression.list}
}

func readBudget(name string) (gate.Budget, error) {
	f, err := os.Open(name)
	if err != nil {
		return gate.Budget{}, err
	}
	defer func() { _ = f.Close() }() // it was only read
	var file budgetFile
	err = toml.NewDecoder(source.AsText(f)).DisallowUnknownFields().Decode(&file)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return gate.Budget{}, fmt.Errorf("line %d: unknown key %q; the keys are ignore, require, max_regression and target_fps, "+
			"and in a [[rule]] phones and scene in place of ignore",
			line, strings.Join(unknown.Errors[0].Key(), "."))
	} else if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return gate.Budget{}, fmt.Errorf("line %d: %w", line, err)
	}
	b := gate.Budget{Ignore: file.Ignore, Rules: []gate.Rule{file.rule()}}
	for _, r := range file.Rules {
		rule := r.rule()
		rule.Scene = r.Scene
		for _, p := range r.Phones {
			rule.Phones = append(rule.Phones, p.text)
		}
		b.Rules = append(b.Rules, rule)
	}
	for _, r := range b.Rules {
		err = cmp.Or(err, frames.CheckTarget(r.TargetFPS))
	}
	if err == nil && !b.Checks() && b.Ignore == nil {
		err = errors.New("it has no require or max_regression, and so would pass anything")
	}
	return b, err
}
