package gate

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"frametop/stats/figure"
	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/summary"
)

// Rule is what some phones must meet, in one scene or in the whole run. What it leaves out comes from an earlier one.
type Rule struct {
	Phones    []string // patterns for the model or the serial; none is every phone
	Scene     string
	TargetFPS float64
	Require   Requirements
	Limits    []Limit

	allowed Requirements // the whole run's, by which a scene may lack frames too
}

// Budget is all that runs must meet. The zero value checks nothing.
type Budget struct {
	Ignore []string // scenes that count in no figure of the whole run
	Rules  []Rule
	Flags  Rule // holds for the whole run, besides the rules
}

// Checks reports whether there is anything to meet.
func (b Budget) Checks() bool {
	return slices.ContainsFunc(append([]Rule{b.Flags}, b.Rules...), Rule.Checks)
}

// Checks reports whether there is anything to meet.
func (r Rule) Checks() bool { return len(r.Require)+len(r.Limits) > 0 }

func (r Rule) matches(d summary.Device) bool {
	return len(r.Phones) == 0 || slices.ContainsFunc(r.Phones, func(pattern string) bool {
		return slices.ContainsFunc([]*string{d.Model, d.Serial}, func(name *string) bool {
			// adb writes a model's spaces and dashes as underscores.
			plain := strings.NewReplacer("_", " ", "-", " ", "/", " ")
			matched, _ := path.Match(pattern, maybe.Value(name))
			loosely, _ := path.Match(strings.ToLower(plain.Replace(pattern)), strings.ToLower(plain.Replace(maybe.Value(name))))
			return name != nil && (matched || loosely)
		})
	})
}

// Over fills in what a rule leaves out from an earlier one.
func (r Rule) Over(earlier Rule) Rule {
	if r.Require == nil {
		r.Require = earlier.Require
	}
	if r.Limits == nil {
		r.Limits = earlier.Limits
	}
	r.TargetFPS = cmp.Or(r.TargetFPS, earlier.TargetFPS)
	return r
}

// For merges the rules for a phone and a scene, which is empty for the whole run.
func (b Budget) For(d summary.Device, scene string) Rule {
	out := Rule{Scene: scene}
	for _, r := range b.Rules {
		if r.Scene == scene && r.matches(d) {
			out = r.Over(out)
		}
	}
	if scene == "" {
		out.Require, out.Limits = slices.Concat(out.Require, b.Flags.Require), slices.Concat(out.Limits, b.Flags.Limits)
	} else {
		whole := b.For(d, "")
		out.TargetFPS, out.allowed = cmp.Or(out.TargetFPS, whole.TargetFPS), whole.Require
	}
	return out
}

// Scenes lists those that a rule for the phone names.
func (b Budget) Scenes(d summary.Device) (names []string) {
	for _, r := range b.Rules {
		if r.Scene != "" && r.matches(d) && !slices.Contains(names, r.Scene) {
			names = append(names, r.Scene)
		}
	}
	return names
}

// Named are the conditions by which the user has taken over the judgement of a figure.
func (r Rule) Named() Requirements { return slices.Concat(r.Require, r.allowed) }

// Judge checks one run, or one scene of it, with the evidence that it takes.
func (r Rule) Judge(s *summary.Summary) (out []Verdict) {
	onlyLength := !slices.ContainsFunc(r.Require, func(q Requirement) bool { return q.field.Name != figure.Length }) &&
		!slices.ContainsFunc(r.Limits, func(l Limit) bool { return l.Figure.Name != figure.Length })
	if r.Scene == "" || !onlyLength { // a loading screen need not draw
		out = r.Named().Evidence(s)
	}
	for _, q := range r.Require {
		out = append(out, q.check(s, r.Named().Allowances()))
	}
	return out
}

// Check judges a run by itself, so limits play no part.
func (b Budget) Check(run *result.Run) (out []Verdict) {
	if !b.Checks() {
		return nil
	}
	device := run.Summary.Device
	judge := func(s summary.Summary, scene string) []Verdict {
		rule := b.For(device, scene)
		if rule.TargetFPS > 0 {
			result.JudgeAlike(rule.TargetFPS, &s)
		}
		return rule.Judge(&s)
	}
	out = judge(run.Without(b.Ignore), "")
	for _, scene := range b.Scenes(device) {
		if part, err := run.Cut(result.Part{Segment: scene, MayBeEmpty: true}); err != nil {
			out = append(out, Lacking(scene, err.Error()))
		} else {
			out = append(out, In(Segment(scene), judge(part.Summary, scene))...)
		}
	}
	return out
}

// Segment is a scene as a verdict names it.
func Segment(name string) string { return fmt.Sprintf("the segment %q", name) }

// Lacking is the verdict on a scene that a rule names and a run lacks.
func Lacking(scene, why string) Verdict {
	return Verdict{Condition: fmt.Sprintf("scene = %q", scene), Of: Segment(scene), Detail: why}
}
