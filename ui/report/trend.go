package report

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"frametop/stats/coll"
	"frametop/stats/figure"
	"frametop/stats/series"
	"frametop/stats/trend"
	"frametop/stats/words"
	"frametop/ui/plain"
)

func trendDocument(t *trend.Trend) document {
	nights := 0
	for _, phone := range t.Phones {
		nights = max(nights, len(phone.Points))
	}
	d := document{
		title:    plain.Join(plain.Or("%s", t.Game), plain.Or("only %q", t.Segment), "Trend over "+words.Plural(nights, "night")),
		subtitle: "frametop trend · each value is the median of a night's runs",
		sections: []section{latestSection(t), stepsSection(t), doubts(t.Warnings)},
	}
	for _, phone := range t.Phones {
		d.sections = append(d.sections, phoneTrendSections(t, phone)...)
	}
	return d
}

// phoneTrendSections gives one phone's last nights, its chart, and a folded table of all its nights.
func phoneTrendSections(t *trend.Trend, phone trend.Phone) []section {
	const (
		recentNights = 7
		keyFigures   = 3
	)
	name := plain.Join(phone.String(), phone.Model)
	if phone.Stopped {
		name = plain.Join(name, "stopped reporting")
	}
	measured, logged := splitOffValues(phone)
	out := []section{
		{title: name, table: nightsTable(measured, recentNights, keyFigures)},
		{chart: chart{lines: sparkTable(t, phone), svg: func() string { return trendSVG(t, measured) }}},
	}
	if len(logged.Figures) > 0 {
		lanes := chart{svg: func() string { return trendSVG(t, logged) }}
		out = append(out, section{title: "The game's values on " + phone.String(), folded: true, chart: lanes})
	}
	everyNight := nightsTable(phone, len(phone.Points), len(phone.Figures))
	return append(out, section{title: "Every night of " + phone.String(), folded: true, table: everyNight})
}

// splitOffValues keeps the game's values, which are many and never judged, apart from the figures that are.
func splitOffValues(phone trend.Phone) (measured, logged trend.Phone) {
	isValue := func(f trend.Figure) bool { return figure.MustLookup(f.Name).IsOfValue() }
	measured, logged = phone, phone
	measured.Figures = coll.Without(phone.Figures, isValue)
	logged.Figures = coll.Without(phone.Figures, func(f trend.Figure) bool { return !isValue(f) })
	return measured, logged
}

func direction(s trend.Step) string {
	if s.Worse {
		return "worse"
	}
	return "better"
}

func figureValue(name string, v float64) string {
	if figure.MustLookup(name).IsOfValue() {
		return series.FormatValue(v)
	}
	decimals := 0
	if v < 100 {
		decimals = 1
	}
	return figure.MustLookup(name).Format(v, decimals)
}

func fromTo(s trend.Step) string {
	return figureValue(s.Figure, s.From) + " to " + figureValue(s.Figure, s.To)
}

func stepsOf(steps []trend.Step, phone trend.Phone, figure string) []trend.Step {
	return coll.Without(steps, func(s trend.Step) bool { return s.Kind != phone.Kind || s.Figure != figure })
}

// mostFiguresNamed keeps a sentence on a night short.
const mostFiguresNamed = 3

// describeSteps lists the figures that moved, the worse ones first. It names so many of them, and counts the rest.
func describeSteps(steps []trend.Step, named int) string {
	worse := coll.Without(steps, func(s trend.Step) bool { return !s.Worse })
	better := coll.Without(steps, func(s trend.Step) bool { return s.Worse })
	var parts []string
	for i, s := range slices.Concat(worse, better) {
		if i == named {
			parts = append(parts, fmt.Sprintf("and %d more", len(steps)-named))
			break
		}
		parts = append(parts, fmt.Sprintf("%s %s (%s)", figure.MustLookup(s.Figure).Title, fromTo(s), direction(s)))
	}
	return strings.Join(parts, "; ")
}

func night(name string, started *time.Time, about ...string) string {
	if started != nil && !strings.Contains(name, started.Format(time.DateOnly)) {
		about = append([]string{started.Format(time.DateOnly)}, about...)
	}
	return strings.TrimSuffix(name+" ("+plain.Join(about...)+")", " ()")
}

// stepPointers returns a sentence for each night on which a phone's figures moved.
func stepPointers(t *trend.Trend, all []trend.Step) (out []pointer) {
	for _, phone := range t.Phones {
		for _, p := range phone.Points {
			steps := coll.Without(all, func(s trend.Step) bool { return s.Kind != phone.Kind || s.At != p.Name })
			if len(steps) == 0 {
				continue
			}
			when := night(p.Name, p.StartedAt, nightBuild(p))
			switch first := steps[0]; {
			case first.Until != nil:
				when = "from " + when + " until " + night(*first.Until, first.UntilStartedAt)
			case p.Name == phone.Points[len(phone.Points)-1].Name:
				when = "on " + when
			default:
				when = "since " + when
			}
			text := fmt.Sprintf("%s, %s: %s%s", phone.Kind, when, whatMoved(steps), nightBefore(steps[0]))
			command := bisectCommand(steps[0], p)
			if command != "" {
				text += " To find it:"
			}
			out = append(out, pointer{Text: text, Command: command})
		}
	}
	return out
}

// whatMoved words the steps of one night. Where the reason is known, that stands in for all figures but the first.
func whatMoved(steps []trend.Step) string {
	if why := steps[0].Why; why != nil {
		return describeSteps(steps, 1) + ". " + *why
	}
	return describeSteps(steps, mostFiguresNamed) + "."
}

// nightBefore is a sentence on the last night before a step, if there is one.
func nightBefore(step trend.Step) string {
	if step.LastGood == nil {
		return ""
	}
	label := "The night before"
	if step.Worse {
		label = "Last good"
	}
	return fmt.Sprintf(" %s: %s.", label, night(*step.LastGood, step.LastGoodStartedAt, shortTagList(step.LastGoodTags)))
}

// bisectCommand is empty unless a step at p is for the worse, and both its nights are tagged with a commit.
func bisectCommand(step trend.Step, p trend.Point) string {
	good := step.LastGoodTags["commit"]
	bad := p.Tags["commit"]
	canBisect := good != bad && commitName.MatchString(good) && commitName.MatchString(bad)
	if !step.Worse || !canBisect {
		return ""
	}
	return fmt.Sprintf("git bisect start %s %s", bad, good)
}

// commitName is safe to paste into a shell.
var commitName = regexp.MustCompile(`^\w[\w./-]*$`)

func latestSection(t *trend.Trend) section {
	out := section{title: "Last night", class: "verdict bad", pointers: stepPointers(t, t.Latest)}
	if t.EmptyLastNight != "" {
		out.sentences = append(out.sentences, t.EmptyLastNight+" holds no run.")
	}
	for _, phone := range t.Phones {
		if phone.Stopped {
			last := phone.Points[len(phone.Points)-1]
			since := night(last.Name, last.StartedAt)
			out.sentences = append(out.sentences, fmt.Sprintf("%s has not reported since %s.", phone.Kind, since))
		}
	}
	return out
}

func stepsSection(t *trend.Trend) section {
	out := section{title: "Lasting changes", class: "verdict", pointers: stepPointers(t, t.Steps)}
	switch {
	case out.pointers != nil:
	case t.CanTellSteps():
		out.lead = "No figure shows a lasting step."
	default:
		out.lead = fmt.Sprintf("There are too few nights to tell: it takes %d.", trend.NightsForAStep)
	}
	for _, phone := range t.Phones {
		drifts := coll.Without(t.Drifts, func(s trend.Step) bool { return s.Kind != phone.Kind })
		if len(drifts) > 0 {
			moved := describeSteps(drifts, mostFiguresNamed)
			out.pointers = append(out.pointers, pointer{Text: fmt.Sprintf("%s, little by little: %s.", phone.Kind, moved)})
		}
	}
	if slices.ContainsFunc(slices.Concat(t.Steps, t.Drifts), func(s trend.Step) bool { return s.Worse && s.Until == nil }) {
		out.class = "verdict bad"
	}
	return out
}

// nightLabel is a date, or else the end of the folder's name, which is where such names differ.
func nightLabel(p trend.Point) string {
	const longest = 18
	if p.StartedAt != nil {
		return p.StartedAt.Format(time.DateOnly)
	}
	if name := []rune(p.Name); len(name) > longest {
		return "…" + string(name[len(name)-longest:])
	}
	return p.Name
}

var commitHash = regexp.MustCompile(`^[0-9a-f]{40,}$`)

// shortened cuts a commit's full hash down to what git needs to know it by. It leaves any other tag as it is.
func shortened(tag string) string {
	const letters = 10
	if commitHash.MatchString(tag) {
		return tag[:letters]
	}
	return tag
}

func shortTagList(tags map[string]string) string {
	short := map[string]string{}
	for key, tag := range tags {
		short[key] = shortened(tag)
	}
	return tagList(short)
}

// shortCommit is empty for a night that has no such tag.
func shortCommit(p trend.Point) string { return shortened(p.Tags["commit"]) }

func nightBuild(p trend.Point) string {
	return plain.Join(plain.Or("%s", p.AppVersion), shortTagList(p.Tags))
}

func valueOrUnknown(f trend.Figure, night int) string {
	if v := f.Values[night]; v != nil {
		return figureValue(f.Name, *v)
	}
	return plain.Unknown
}

// nightsTable has the newest night first. With few columns, they are the figures that say most.
func nightsTable(phone trend.Phone, rows, columns int) table {
	shown := phone.Figures
	if columns < len(shown) {
		shown = coll.Without(shown, func(f trend.Figure) bool {
			return !slices.Contains([]string{"avg_fps", "p99_ms", figure.Length}, f.Name)
		})
	}
	titles := coll.Map(shown, func(f trend.Figure) string { return figure.MustLookup(f.Name).Title })
	t := table{head: slices.Concat([]string{"Night", "Commit"}, titles, []string{"Crashes"}), numeric: 2}
	for i := len(phone.Points) - 1; i >= max(len(phone.Points)-rows, 0); i-- {
		p := phone.Points[i]
		row := []string{night(p.Name, p.StartedAt), shortCommit(p)}
		for _, f := range shown {
			row = append(row, valueOrUnknown(f, i))
		}
		t.add(append(row, strings.TrimPrefix(strconv.Itoa(p.Crashes), "0"))...)
	}
	t = t.withoutEmptyColumn(len(t.head) - 1)
	return t.withoutEmptyColumn(1)
}

// trendScale spans at least a tenth of a figure's size, so that noise looks flat.
func trendScale(values []*float64) (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v != nil {
			lo, hi = min(lo, *v), max(hi, *v)
		}
	}
	pad := max(max(hi/10, 1)-(hi-lo), 0) / 2
	return max(lo-pad, min(lo, 0)), hi + pad
}

func sparkTable(t *trend.Trend, phone trend.Phone) []string {
	const shown = 30
	from := max(len(phone.Points)-shown, 0)
	out := table{head: []string{"Figure", "Last " + words.Plural(len(phone.Points)-from, "night"), "Latest", "Step"}}
	for _, f := range phone.Figures {
		lo, hi := trendScale(f.Values)
		spark := string(coll.Map(f.Values[from:], func(v *float64) rune {
			if v == nil {
				return '·'
			}
			return '▁' + rune(math.Round(7*(*v-lo)/(hi-lo)))
		}))
		step := ""
		for _, s := range stepsOf(t.Steps, phone, f.Name) {
			step = fmt.Sprintf("%s at %s, from %s", direction(s), s.At, figureValue(s.Figure, s.From))
			if s.Until != nil {
				step += ", mended"
			}
		}
		out.add(figure.MustLookup(f.Name).Title, spark, valueOrUnknown(f, len(f.Values)-1), step)
	}
	return new(out.withoutEmptyColumn(3)).lines()
}
