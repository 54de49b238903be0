package series

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"frametop/stats/units"
)

// This file defines the series that a game logs itself, such as its number of enemies. They are known by their prefix.

// GamePrefix begins the name of each such series, as in game.enemies.
const GamePrefix = "game."

// The limits on a game's values.
const (
	MostValues     = 32
	ValueEvery     = 100 * time.Millisecond // one reading of each is kept in this time
	LargestValue   = 1e15
	significant    = 7 // digits, which is all that a Track keeps
	ValueNameChars = `[A-Za-z0-9_]{1,40}`
)

var valueName = regexp.MustCompile(`^` + ValueNameChars + `$`)

// OfValue is the series of a name that the game logs.
func OfValue(name string) Name { return Name(GamePrefix + name) }

// Value is the name that the game logs. It is false for one of frametop's own series.
func (n Name) Value() (string, bool) { return strings.CutPrefix(string(n), GamePrefix) }

// IsValue reports whether the game logs the series itself.
func (n Name) IsValue() bool { return strings.HasPrefix(string(n), GamePrefix) }

func lookUpValue(name Name) (Def, bool) {
	own, isValue := name.Value()
	if !isValue || !valueName.MatchString(own) {
		return Def{}, false
	}
	// A reading goes stale some time after Every. A game's value holds until the next one, so its Every is longer than any run.
	const untilTheNext = 100 * 24 * time.Hour
	return Def{Name: name, Title: own, Min: -LargestValue, Max: LargestValue, Decimals: 2, Every: untilTheNext, OfGame: true, Compared: Mean}, true
}

// FormatValue writes a value for a reader, to four digits or as a whole number.
func FormatValue(v float64) string {
	const digits, leastWhole = 4, 1000
	if v == math.Trunc(v) || math.Abs(v) >= leastWhole {
		return strconv.FormatFloat(units.RoundToDigits(v, significant), 'f', 0, 64)
	}
	return strconv.FormatFloat(units.RoundToDigits(v, digits), 'f', -1, 64)
}

// Values returns the tracks that the game logs, in the order of their first readings.
func (s *Store) Values() (out []*Track) {
	for i := range s.tracks {
		if t := &s.tracks[i]; t.Name.IsValue() {
			out = append(out, t)
		}
	}
	return out
}

// EndValues says that the game's values no longer hold from a time on, unless it has logged them anew since.
func (s *Store) EndValues(at time.Duration) {
	for _, t := range s.Values() {
		if t.readAt <= at {
			t.add(at, 0, math.NaN())
		}
	}
}

// Axes are the two values that give the player's place: x with y or z, whichever spreads further.
// The other is taken for the height, which engines name differently.
type Axes struct{ Across, Along *Track }

// Axes returns the tracks of the player's place, and whether the game logs both.
func (s *Store) Axes() (_ Axes, logged bool) {
	axes := Axes{Across: s.Track(OfValue("x")), Along: s.Track(OfValue("z"))}
	if y := s.Track(OfValue("y")); !axes.Along.Measured() || y.spread() > axes.Along.spread() {
		axes.Along = y
	}
	return axes, axes.Across.Measured() && axes.Along.Measured()
}

// IsOfPlace holds for x, y and z.
func (n Name) IsOfPlace() bool { return n == OfValue("x") || n == OfValue("y") || n == OfValue("z") }
