package verdict

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"frametop/stats/cause"
	"frametop/stats/follow"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/units"
)

// This file adds to an episode what the game's own values say of it.

// follows returns the value that a stretch's limiting part follows, with a sentence on that. Both are empty if there is none.
func (j *judge) follows(stretch cause.SlowStretch) (value *string, sentence string) {
	if j.Follows == nil {
		return nil, ""
	}
	fit, found := j.Follows(stretch)
	if !found {
		return nil, ""
	}
	part := "The GPU"
	if stretch.Thread != nil {
		part = *stretch.Thread
	}
	sentence = fmt.Sprintf("%s's time follows %s: about %s", part, fit.Name, slope(fit))
	if from, seen := fit.Reaches(1000 / j.Target.FPS); seen {
		sentence += ", and over budget from about " + roughly(from, 3)
	}
	if fit.Rival != "" {
		sentence += ". It follows " + fit.Rival + " about as closely"
	}
	return &fit.Name, sentence + "."
}

// slope is such as "0.1 ms each", or for a value that runs into thousands, "2 ms for each 1000".
func slope(fit follow.Fit) string {
	const leastMs = 0.01
	if fit.MsEach >= leastMs {
		return roughly(fit.MsEach, 2) + " ms each"
	}
	per := math.Pow(10, math.Ceil(-math.Log10(fit.MsEach)))
	return fmt.Sprintf("%s ms for each %.0f", roughly(fit.MsEach*per, 2), per)
}

// roughly keeps some digits, and never writes an exponent.
func roughly(v float64, digits int) string {
	return strconv.FormatFloat(units.RoundToDigits(v, digits), 'f', -1, 64)
}

// momentBefore is how long before the game's end its place is taken, since its values end with it.
const momentBefore = series.ValueEvery

// addPlaces says where the player was at the worst moment of each episode that has one.
func (j *judge) addPlaces(all episodes) {
	if j.Readings == nil {
		return
	}
	axes, logged := j.Readings.Axes()
	for i := range all {
		if e := &all[i]; logged && e.worstAt != nil {
			e.addPlace(axes, *e.worstAt)
		}
	}
}

func (e *episode) addPlace(axes series.Axes, at time.Duration) {
	across, along := axes.Across.At(at), axes.Along.At(at)
	if across == nil || along == nil {
		return
	}
	e.Place = summary.Place{axes.Across.Title: *across, axes.Along.Title: *along}
	subject := "It"
	if e.Count > 1 {
		subject = "The longest"
	}
	e.Text = sentences(e.Text, fmt.Sprintf("%s was around %s %s, %s %s.",
		subject, axes.Across.Title, series.FormatValue(*across), axes.Along.Title, series.FormatValue(*along)))
}
