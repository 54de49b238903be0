package report

import (
	"cmp"
	"fmt"
	"slices"

	"frametop/stats/figure"
	"frametop/stats/frames"
	"frametop/stats/trend"
	"frametop/ui/plain"
)

// trendSVG has a lane for each figure. Each point tells of its night when the pointer rests on it.
func trendSVG(t *trend.Trend, phone trend.Phone) string {
	return atBothWidths("Each figure over the nights", func(s *svg) float64 {
		c := trendChart{svg: s, nights: phone.Points}
		top := 0.0
		for _, f := range phone.Figures {
			top = c.lane(top, f, stepsOf(t.Steps, phone, f.Name))
		}
		return c.labelNights(top + 4)
	})
}

type trendChart struct {
	*svg
	nights []trend.Point
}

// nightWidth uses the right margin too, since a lane's title stands above it.
func (c trendChart) nightWidth() float64 { return (c.width() - plotLeft) / float64(len(c.nights)) }

func (c trendChart) x(night int) float64 { return plotLeft + c.nightWidth()*(float64(night)+0.5) }

// lane draws one figure under its title and its latest value, and returns where it ends.
func (c trendChart) lane(top float64, f trend.Figure, steps []trend.Step) (bottom float64) {
	const height = 50.0
	title := figure.MustLookup(f.Name).Title + " · latest " + valueOrUnknown(f, len(f.Values)-1)
	fmt.Fprint(&c.Builder, `<g class="title">`)
	top = c.caption(top+lineHeight, title) + 14
	fmt.Fprint(&c.Builder, "</g>")
	if len(steps) > 0 {
		top += 8 // for their labels
	}
	lo, hi := trendScale(f.Values)
	y := func(v float64) float64 { return top + height*(hi-v)/(hi-lo) }
	for _, v := range []float64{lo, hi} {
		c.line("rule", plotLeft, y(v), c.width(), y(v))
		c.text(plotLeft-8, y(v)+4, end, figureValue(f.Name, v))
	}
	curve := ""
	pen := "M" // SVG's command to move; L draws a line
	for i, v := range f.Values {
		if v == nil {
			pen = "M"
			continue
		}
		curve += fmt.Sprintf("%s%.1f %.1f", pen, c.x(i), y(*v))
		pen = "L"
		c.dot("accent", c.x(i), y(*v), plain.Join(c.nights[i].Name, figureValue(f.Name, *v), nightBuild(c.nights[i])))
	}
	c.path("curve accent", curve)
	c.markSteps(steps, top, top+height)
	return top + height + lineHeight
}

// markSteps draws a line before each step's first night. Where labels would overlap, the newer one is kept.
func (c trendChart) markSteps(steps []trend.Step, top, bottom float64) {
	freeUntil := c.width()
	for _, step := range slices.Backward(steps) {
		i := slices.IndexFunc(c.nights, func(p trend.Point) bool { return p.Name == step.At })
		at := c.x(i) - c.nightWidth()/2
		c.line("limit "+stepClass(step), at, top-4, at, bottom)
		label := cmp.Or(shortCommit(c.nights[i]), nightLabel(c.nights[i]))
		if step.Until != nil {
			label += ", mended"
		}
		half := drawnWidth(label) / 2
		centre := min(at, c.width()-half)
		if centre+half <= freeUntil {
			c.text(centre, top-8, middle, label)
			freeUntil = centre - half - letterWidth
		}
	}
}

// stepClass keeps red for what is still broken.
func stepClass(step trend.Step) string {
	switch {
	case step.Until != nil:
		return "quiet"
	case step.Worse:
		return bandClass(frames.Slow20)
	}
	return bandClass(frames.OnPace)
}

// labelNights names as many nights as there is room for, from the newest back, each with its commit.
func (c trendChart) labelNights(y float64) (bottom float64) {
	freeUntil := c.width()
	for i, p := range slices.Backward(c.nights) {
		half := max(drawnWidth(nightLabel(p)), drawnWidth(shortCommit(p))) / 2
		centre := min(c.x(i), c.width()-half)
		if centre+half <= freeUntil {
			c.text(centre, y, middle, nightLabel(p))
			c.text(centre, y+lineHeight, middle, shortCommit(p))
			freeUntil = centre - half - 2*letterWidth
		}
	}
	return y + lineHeight + 6
}
