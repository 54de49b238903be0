package life

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"frametop/stats/engine"
	"frametop/stats/sample"
	"frametop/stats/series"
)

// valuesStart begins the message with which a game sets its own values, as in "frametop-values: enemies=42 x=1.5".
const valuesStart = "frametop-values: "

var (
	valuesLine = regexp.MustCompile(`^` + engine.MessagePrefix + valuesStart + `(.*)`)
	// valuePair allows for a decimal comma, and for a comma or a semicolon after the number.
	valuePair = regexp.MustCompile(`^(` + series.ValueNameChars + `)=([-+−]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?)[,;]?$`)
	// inAnyLocale turns a number as a phone formats it into one that Go reads.
	inAnyLocale = strings.NewReplacer(",", ".", "−", "-")
)

// parseValues drops every word that is no name with a number, since the log may hold secrets.
func parseValues(text string) (points []series.Point) {
	for word := range strings.FieldsSeq(text) {
		pair := valuePair.FindStringSubmatch(word)
		if pair == nil {
			continue
		}
		value, err := strconv.ParseFloat(inAnyLocale.Replace(pair[2]), 64)
		if err == nil && math.Abs(value) <= series.LargestValue {
			points = append(points, series.Point{Key: series.Key{Name: series.OfValue(pair[1])}, Value: value})
		}
	}
	return points
}

// values thins the game's values out to the limits. Of the lines within one tenth of a second, the last value of each name is kept.
type values struct {
	kept    map[series.Name]*keptValue
	pending series.Reading // of the tenth that is under way
	warned  bool
}

type keptValue struct {
	latest    float64 // NaN if the next must be kept whatever it is
	second    time.Duration
	inASecond int // lines in that second
}

// lineDelay is how long after its time a line may still arrive.
const lineDelay = 300 * time.Millisecond

// tooOften leaves room for a game that aims at ten lines a second, and is not exact.
const tooOften = 15

func (w *Watcher) takeValues(text string, at time.Duration) {
	v := &w.values
	at = max(at, 0)
	w.flushValues(at)
	for _, p := range parseValues(text) {
		kept := v.find(p.Name)
		if kept == nil || kept.count(at) > tooOften {
			w.warnOfTooManyValues()
		}
		if kept == nil || kept.latest == p.Value {
			continue
		}
		kept.latest = p.Value
		if len(v.pending.Points) == 0 {
			v.pending.At = at
		}
		v.pending.Points = append(slices.DeleteFunc(v.pending.Points, func(old series.Point) bool { return old.Key == p.Key }), p)
	}
}

// find is nil for a name beyond the limit.
func (v *values) find(name series.Name) *keptValue {
	if v.kept == nil {
		v.kept = map[series.Name]*keptValue{}
	}
	if v.kept[name] == nil && len(v.kept) < series.MostValues {
		v.kept[name] = &keptValue{latest: math.NaN()}
	}
	return v.kept[name]
}

// count notes a line, and returns how many there have been in its second.
func (k *keptValue) count(at time.Duration) int {
	if second := at.Truncate(time.Second); second != k.second {
		k.second = second
		k.inASecond = 0
	}
	k.inASecond++
	return k.inASecond
}

func (w *Watcher) warnOfTooManyValues() {
	if !w.values.warned {
		w.values.warned = true
		w.addEvent(sample.Warning(fmt.Sprintf("The game logs more values than are kept, which is %d names, and %d readings a second of each.",
			series.MostValues, time.Second/series.ValueEvery)))
	}
}

// flushValues hands the pending values over, once their tenth of a second has passed.
func (w *Watcher) flushValues(now time.Duration) {
	pending := &w.values.pending
	if len(pending.Points) > 0 && now.Truncate(series.ValueEvery) > pending.At {
		w.news.Series = append(w.news.Series, *pending)
		*pending = series.Reading{}
	}
}

// forget has each value kept when it is next logged, even if it is as before. A new process may start where the old one ended.
func (v *values) forget() {
	for _, kept := range v.kept {
		kept.latest = math.NaN()
	}
}
