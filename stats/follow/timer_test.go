package follow

import (
	"math/rand/v2"
	"testing"
)

func TestTheGamesOwnTimerIsNeverNamed(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var ms, seconds, enemies []float64
	for range 60 {
		n := 50 + 150*r.Float64()
		ms = append(ms, 5+0.1*n)
		seconds = append(seconds, (5+0.1*n)/1000)
		enemies = append(enemies, n+5*r.NormFloat64())
	}
	fit, found := Find(ms, []Value{{Name: "dt", Each: seconds}, {Name: "cpu_ms", Each: ms}, {Name: "enemies", Each: enemies}})
	if !found || fit.Name != "enemies" || fit.Rival != "" {
		t.Errorf("%+v", fit)
	}
}
