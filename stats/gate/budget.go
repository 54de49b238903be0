package gate

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/figure"
	"frametop/stats/frames"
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

	// ofWholeRun are the conditions of the whole run. If those allow pauses or missing time, a scene may have them too.
	ofWholeRun Requirements
}

// Budget is all that runs must meet. The zero value checks nothing.
type Budget struct {
	Ignore []string // scenes that count in no figure of the whole run
	Rules  []Rule
	Flags  Rule   // of the command line. It is for the whole run, and comes after the rules.
	File   string // that the rules are from, if any

	CannotTell UnsurePolicy
	Judge      Judging
}

// Checks reports whether the user has asked for a check.
func (b Budget) Checks() bool { return b.File != "" || b.Flags.Checks() }

// Checks reports whether there is anything to meet.
func (r Rule) Checks() bool { return len(r.Require)+len(r.Limits) > 0 }

func (r Rule) matches(d summary.Device) bool {
	if len(r.Phones) == 0 {
		return true
	}
	return slices.ContainsFunc(r.Phones, func(pattern string) bool { return namesPhone(pattern, d.Model) || namesPhone(pattern, d.Serial) })
}

// namesPhone allows for adb, which writes a model's spaces and dashes as underscores.
func namesPhone(pattern string, name *string) bool {
	if name == nil {
		return false
	}
	separators := strings.NewReplacer("_", " ", "-", " ", "/", " ")
	loose := func(text string) string { return strings.ToLower(separators.Replace(text)) }
	exactly, _ := path.Match(pattern, *name)
	loosely, _ := path.Match(loose(pattern), loose(*name))
	return exactly || loosely
}

// Over lays a rule over an earlier one, whose conditions on other figures still stand.
func (r Rule) Over(earlier Rule) Rule {
	r.Require = replaceByFigure(earlier.Require, r.Require, func(q Requirement) string { return q.field.Name })
	r.Limits = replaceByFigure(earlier.Limits, r.Limits, func(l Limit) string { return l.Figure.Name })
	r.TargetFPS = cmp.Or(r.TargetFPS, earlier.TargetFPS)
	return r
}

// replaceByFigure takes a later list that is empty, but not nil, to lift all of the earlier one.
func replaceByFigure[T any](earlier, later []T, figureOf func(T) string) []T {
	if later != nil && len(later) == 0 {
		return later
	}
	replaced := coll.Map(later, figureOf)
	standing := coll.Without(earlier, func(item T) bool { return slices.Contains(replaced, figureOf(item)) })
	return slices.Concat(standing, later)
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
		return b.Flags.Over(out)
	}
	whole := b.For(d, "")
	out.TargetFPS = cmp.Or(b.Flags.TargetFPS, out.TargetFPS, whole.TargetFPS)
	out.ofWholeRun = whole.Require
	return out
}

// ForEachScene is like For, but what holds for the whole run holds for the scene too.
func (b Budget) ForEachScene(d summary.Device, scene string) Rule {
	own := b.For(d, scene).Over(b.For(d, ""))
	merged := b.Flags.Over(own)
	merged.Scene = scene
	merged.ofWholeRun = own.ofWholeRun
	return merged
}

// rulesFor has the rule for the whole run, and then that of each scene which has one.
func (b Budget) rulesFor(d summary.Device) []Rule {
	scenes := append([]string{""}, b.Scenes(d)...)
	return coll.Map(scenes, func(scene string) Rule { return b.For(d, scene) })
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
func (r Rule) Named() Requirements { return slices.Concat(r.Require, r.ofWholeRun) }

// Judge checks one run, or one scene of it, with the evidence that it takes.
func (r Rule) Judge(s *summary.Summary) (out []Verdict) {
	onlyLength := !slices.ContainsFunc(r.Figures(), func(name string) bool { return name != figure.Length })
	if r.Scene == "" || !onlyLength { // a loading screen need not draw
		out = r.Named().Evidence(s)
	}
	isEvidence := len(out) == 0
	allowances := r.Named().Allowances()
	for _, q := range r.Require {
		v := q.check(s, allowances)
		if isEvidence {
			v.vote = q.voteOf(v, s, allowances)
		}
		out = append(out, v)
	}
	return out
}

// Figures names those that the rule has a condition or a limit on.
func (r Rule) Figures() (names []string) {
	for _, requirement := range r.Require {
		names = append(names, requirement.field.Name)
	}
	for _, limit := range r.Limits {
		names = append(names, limit.Figure.Name)
	}
	return names
}

// Names reports whether the rule has a condition or a limit on a figure.
func (r Rule) Names(figure string) bool { return slices.Contains(r.Figures(), figure) }

// WithoutLimit returns the rule without its limits on a figure.
func (r Rule) WithoutLimit(f *figure.Figure) Rule {
	r.Limits = coll.Without(r.Limits, func(l Limit) bool { return l.Figure.Name == f.Name })
	return r
}

// WithoutCondition returns the rule without its requirements of a figure.
func (r Rule) WithoutCondition(f *figure.Figure) Rule {
	r.Require = coll.Without(r.Require, func(q Requirement) bool { return q.field.Name == f.Name })
	return r
}

// View is what a rule is checked on. asked is the view that the command's flags give.
func (b Budget) View(rule Rule, asked result.View) result.View {
	view := asked
	view.Ignore = b.Ignore
	view.TakeBack = asked.TakeBack || b.Checks() // what a file happens to leave out must not ease a check
	if rule.TargetFPS > 0 {
		view.Target = frames.Target{FPS: rule.TargetFPS, Given: true}
	}
	if rule.Scene == "" {
		return view
	}
	view.Segment = rule.Scene
	view.MayBeEmpty = true
	if rule.Names(figure.Length) { // a window of time must not make a load look shorter
		view.From, view.To = 0, 0
	}
	return view
}

// Check judges a run by itself, so limits play no part. asked is the view that the command's flags give.
func (b Budget) Check(run *result.Run, asked result.View) (out []Verdict) {
	if !b.Checks() {
		return nil
	}
	asked.Detail = result.WithoutOverview
	asked.MayBeEmpty = true
	for _, rule := range b.rulesFor(run.Device) {
		scene := rule.Scene
		part, err := run.Summarize(b.View(rule, asked))
		switch {
		case err != nil:
			out = append(out, Lacking(cmp.Or(scene, asked.Segment), err.Error()))
		case scene == "":
			out = append(out, rule.Judge(&part.Summary)...)
		default:
			out = append(out, InScene(scene, rule.Judge(&part.Summary))...)
		}
	}
	b.Tolerate(out)
	return out
}

// Segment is a scene as a verdict names it.
func Segment(name string) string { return fmt.Sprintf("the scene %q", name) }

// Lacking is the verdict on a scene that a rule names and a run lacks.
func Lacking(scene, why string) Verdict {
	return Verdict{Condition: fmt.Sprintf("scene = %q", scene), Of: Segment(scene), Detail: why}
}
