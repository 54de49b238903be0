package follow

import (
	"math"
	"math/rand/v2"
	"testing"
)

// seconds has a minute of a function.
func seconds(of func(s float64) float64) (each []float64) {
	for s := range 60 {
		each = append(each, of(float64(s)))
	}
	return each
}

func TestOnlyAValueThatMovesWithTheTimeIsFollowed(t *testing.T) {
	wave := func(s float64) float64 { return 100 + 90*math.Sin(s/3) }
	scenes := func(s float64) float64 { return []float64{20, 180, 100, 60}[int(s)/15] }
	for name, c := range map[string]struct {
		load, value func(s float64) float64
		want        bool
	}{
		"it drives the time":         {wave, wave, true},
		"both only grow":             {func(s float64) float64 { return 3 * s }, func(s float64) float64 { return s }, false},
		"both change with the scene": {scenes, scenes, false},
		"it is on or off":            {func(s float64) float64 { return float64(int(s) / 4 % 2 * 200) }, func(s float64) float64 { return float64(int(s) / 4 % 2) }, false},
		"it comes later":             {wave, func(s float64) float64 { return wave(s - 2) }, false},
		"it never changes":           {wave, func(float64) float64 { return 5 }, false},
		"it is never logged":         {wave, func(float64) float64 { return math.NaN() }, false},
	} {
		r := rand.New(rand.NewPCG(1, 2))
		ms := seconds(func(s float64) float64 { return 5 + c.load(s)/10 + 0.2*r.NormFloat64() })
		fit, found := Find(ms, []Value{{Name: "v", Each: seconds(c.value)}})
		if found != c.want {
			t.Errorf("%s: %+v, found %v", name, fit, found)
		}
		if from, seen := fit.Reaches(1000.0 / 60); found && (!seen || math.Abs(from-117) > 2) {
			t.Errorf("%s: over budget from %v", name, from)
		}
	}
}

func TestASecondValueThatFitsAsWellIsNamed(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	enemies := seconds(func(s float64) float64 { return 100 + 90*math.Sin(s/3) })
	ms := seconds(func(s float64) float64 { return enemies[int(s)]/10 + 0.2*r.NormFloat64() })
	draws := seconds(func(s float64) float64 { return 50 + 3*enemies[int(s)] + r.NormFloat64() })
	fit, _ := Find(ms, []Value{{Name: "enemies", Each: enemies}, {Name: "draws", Each: draws}})
	if fit.Name+fit.Rival != "enemiesdraws" && fit.Rival+fit.Name != "enemiesdraws" {
		t.Errorf("%+v", fit)
	}
}
