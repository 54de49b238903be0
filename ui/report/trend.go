package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"frametop/stats/figure"
	"frametop/stats/frames"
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
		title: "Trend over " + words.Plural(nights, "night"), subtitle: "frametop trend · each value is the median of a night's runs",
		sections: []section{{title: "Missing or doubtful", class: doubtClass, sentences: t.Warnings}, stepsSection(t)},
	}
	for _, phone := range t.Phones {
		d.sections = append(d.sections, section{
			title: plain.Join(phone.String(), phone.Model), chart: chart{lines: sparkTable(t, phone), svg: func() string { return trendSVG(t, phone) }},
		})
	}
	return d
}

func direction(s trend.Step) string { return map[bool]string{true: "worse", false: "better"}[s.Worse] }

func figureValue(name string, v float64) string {
	return figure.Known(name).Format(v, map[bool]int{true: 1}[v < 100])
}

func fromTo(s trend.Step) string {
	return figureValue(s.Figure, s.From) + " to " + figureValue(s.Figure, s.To)
}

func stepsOf(steps []trend.Step, phone trend.Phone, figure string) []trend.Step {
	return slices.DeleteFunc(slices.Clone(steps), func(s trend.Step) bool { return s.Kind != phone.Kind || s.Figure != figure })
}

// stepsSection has a sentence for each night on which a phone's figures moved.
func stepsSection(t *trend.Trend) section {
	out := section{title: "Lasting changes", class: "verdict", lead: "No figure shows a lasting step."}
	moves := func(steps []trend.Step, of func(trend.Step) bool) string {
		const named = 3
		steps = slices.DeleteFunc(slices.Clone(steps), func(s trend.Step) bool { return !of(s) })
		slices.SortStableFunc(steps, func(a, b trend.Step) int { return strings.Compare(direction(b), direction(a)) }) // worse first
		text := strings.Join(each(steps[:min(named, len(steps))], func(s trend.Step) string {
			return fmt.Sprintf("%s %s (%s)", figure.Known(s.Figure).Title, fromTo(s), direction(s))
		}), "; ")
		if len(steps) > named {
			text += fmt.Sprintf("; and %d more", len(steps)-named)
		}
		return text
	}
	for _, phone := range t.Phones {
		for _, p := range phone.Points {
			if moved := moves(t.Steps, func(s trend.Step) bool { return s.Kind == phone.Kind && s.At == p.Name }); moved != "" {
				about := strings.TrimSuffix(" ("+plain.Join(plain.Or("%s", p.AppVersion), tagList(p.Tags))+")", " ()")
				out.lead, out.sentences = "", append(out.sentences, fmt.Sprintf("%s, since %s%s: %s.", phone.Kind, p.Name, about, moved))
			}
		}
		if moved := moves(t.Drifts, func(s trend.Step) bool { return s.Kind == phone.Kind }); moved != "" {
			out.sentences = append(out.sentences, fmt.Sprintf("%s, little by little: %s.", phone.Kind, moved))
		}
	}
	if slices.ContainsFunc(slices.Concat(t.Steps, t.Drifts), func(s trend.Step) bool { return s.Worse }) {
		out.class = "verdict bad"
	}
	return out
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
		spark := string(each(f.Values[from:], func(v *float64) rune {
			if v == nil {
				return '·'
			}
			return '▁' + rune(math.Round(7*(*v-lo)/(hi-lo)))
		}))
		latest, step := plain.Unknown, ""
		if v := f.Values[len(f.Values)-1]; v != nil {
			latest = figureValue(f.Name, *v)
		}
		for _, s := range stepsOf(t.Steps, phone, f.Name) {
			step = fmt.Sprintf("%s at %s, from %s", direction(s), s.At, figureValue(s.Figure, s.From))
		}
		out.add(figure.Known(f.Name).Title, spark, latest, step)
	}
	return new(out.withoutEmptyColumn(3)).lines()
}

// trendSVG has a lane for each figure. Each point tells of its night when the pointer rests on it.
func trendSVG(t *trend.Trend, phone trend.Phone) string {
	const lane, height = 76.0, 50.0
	var s svg
	n := len(phone.Points)
	x := func(i int) float64 { return plotLeft + plotWidth*(float64(i)+0.5)/float64(n) }
	top := 18.0
	for _, f := range phone.Figures {
		lo, hi := trendScale(f.Values)
		y := func(v float64) float64 { return top + height*(hi-v)/(hi-lo) }
		for _, v := range []float64{lo, hi} {
			s.line("rule", plotLeft, y(v), plotLeft+plotWidth, y(v))
			s.text(plotLeft-8, y(v)+4, end, figureValue(f.Name, v))
		}
		s.text(plotLeft+plotWidth+6, top+height/2+4, start, figure.Known(f.Name).Title)
		curve, pen := "", "M"
		for i, v := range f.Values {
			if v == nil {
				pen = "M"
				continue
			}
			p := phone.Points[i]
			curve, pen = curve+fmt.Sprintf("%s%.1f %.1f", pen, x(i), y(*v)), "L"
			s.dot("accent", x(i), y(*v), plain.Join(p.Name, figureValue(f.Name, *v), plain.Or("%s", p.AppVersion), tagList(p.Tags)))
		}
		s.path("curve accent", curve)
		for _, step := range stepsOf(t.Steps, phone, f.Name) {
			at := x(slices.IndexFunc(phone.Points, func(p trend.Point) bool { return p.Name == step.At })) - plotWidth/float64(n)/2
			s.line("limit "+bandClass(map[bool]frames.Band{true: frames.Slow20, false: frames.OnPace}[step.Worse]), at, top-12, at, top+height)
			s.text(at+4, top-4, start, fmt.Sprintf("%.24s", step.At))
		}
		top += lane
	}
	for i, every := 0, n/6+1; i < n; i += every {
		s.text(x(i), top-4, middle, fmt.Sprintf("%.18s", phone.Points[i].Name))
	}
	return s.finish("Each figure over the nights", top+4)
}
