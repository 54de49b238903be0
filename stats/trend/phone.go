package trend

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/compare"
	"frametop/stats/figure"
	"frametop/stats/maybe"
	"frametop/stats/rack"
	"frametop/stats/words"
)

// NightsForAStep is how many it takes to tell a step from noise: two levels that each last.
const NightsForAStep = 2 * lasting

// record is all that is known of one phone's nights. Each list has an item for each of the phone's Points.
type record struct {
	trend *Trend
	phone *Phone

	options compare.Options
	cohort  *compare.Cohort
	all     [][]compare.Entry // the spoiled runs too
	whys    map[int]*string   // by the night of a change
}

// follow adds the history of one phone. own are its nights, and all those of any phone.
func (t *Trend) follow(kind rack.Kind, own, all []Night, o compare.Options) {
	phone := Phone{
		Kind:    kind,
		Model:   maybe.Value(own[0].Runs[0].Summary.Device.Model),
		Points:  coll.Map(own, pointOf),
		Figures: []Figure{},
	}
	r := &record{trend: t, phone: &phone, options: o, whys: map[int]*string{}}
	r.all = coll.Map(own, func(n Night) []compare.Entry { return n.Runs })
	r.cohort = o.Alike(r.all...)
	for i := range phone.Points {
		phone.Points[i].Runs = len(r.cohort.SoundGroups[i])
	}
	phone.noteSilence(all)
	if len(own) < NightsForAStep {
		t.warn("%s has %s; it takes %d to tell a step.", kind, words.Plural(len(own), "night"), NightsForAStep)
	}

	listed := figure.Listed(figure.Trend)
	if t.Segment != nil {
		listed = append(listed, figure.MustLookup(figure.Length))
	}
	listed = append(listed, figure.OfValues(r.cohort.Subjects(slices.Concat(r.cohort.SoundGroups...)))...)
	for _, field := range listed {
		h, line := r.historyOf(field)
		if field.Name == figure.Headroom && h.lastNightIsInDoubt() {
			t.warn("%s: the last night's headroom is not known exactly enough to follow it.", kind)
		}
		if len(h.values) > 0 {
			phone.Figures = append(phone.Figures, line)
		}
		if len(h.values) > 0 && !field.IsOfValue() { // more coins are no regression
			h.search()
		}
	}
	if !phone.Stopped {
		t.Latest = append(t.Latest, r.faultsOfLastNight()...)
	}
	t.Phones = append(t.Phones, phone)
}

// noteSilence allows for phones on several computers, whose folders take turns.
func (p *Phone) noteSilence(all []Night) {
	last := p.Points[len(p.Points)-1]
	newest := all[len(all)-1]
	if last.Name == newest.Name {
		return
	}
	p.missesLastFolder = true
	if newest.Start() == nil || slices.ContainsFunc(p.Points, func(night Point) bool { return night.StartedAt == nil }) {
		p.Stopped = true
		p.nightsMissed = len(all) - 1 - slices.IndexFunc(all, func(n Night) bool { return n.Name == last.Name })
		return
	}
	usualGap := 24 * time.Hour
	if len(p.Points) > 1 {
		usualGap = max(p.medianGap(), 1)
	}
	const overdue = 0.75 // of the usual gap, since runs do not begin at the same time each night
	gapsSince := float64(newest.Start().Sub(*last.StartedAt)) / float64(usualGap)
	p.Stopped = gapsSince > overdue
	p.nightsMissed = int(math.Round(gapsSince))
}

// medianGap is the usual time from one night to the next. Unlike the mean, weekends do not lengthen it.
func (p *Phone) medianGap() time.Duration {
	var gaps []time.Duration
	for i := 1; i < len(p.Points); i++ {
		gaps = append(gaps, p.Points[i].StartedAt.Sub(*p.Points[i-1].StartedAt))
	}
	slices.Sort(gaps)
	return gaps[(len(gaps)-1)/2]
}

// stepAt is a change whose first night has an index into Points.
func (p *Phone) stepAt(name string, night int, from, to float64) Step {
	at := p.Points[night]
	return Step{
		Kind:       p.Kind,
		Figure:     name,
		At:         at.Name,
		From:       from,
		To:         to,
		Worse:      (to-from)*float64(figure.MustLookup(name).Worse) > 0,
		AppVersion: at.AppVersion,
		Tags:       at.Tags,
		StartedAt:  at.StartedAt,
	}
}

func (s *Step) follows(p Point) {
	s.LastGood = &p.Name
	s.LastGoodStartedAt = p.StartedAt
	s.LastGoodTags = p.Tags
}

func pointOf(n Night) Point {
	p := Point{Name: n.Name, StartedAt: n.Start(), Tags: map[string]string{}}
	for i := range n.Runs {
		if n.Runs[i].FirstCrash() != nil {
			p.Crashes++
		}
		maps.Copy(p.Tags, n.Runs[i].Summary.Tags)
		p.AppVersion = cmp.Or(p.AppVersion, n.Runs[i].Summary.App.Version())
	}
	return p
}
