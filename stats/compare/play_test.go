package compare

import (
	"testing"

	"frametop/stats/gate"
)

// Under --cannot-tell warn, the doubt would otherwise pass.
func TestAFailureOfThePlayOutranksDoubtOfTheWholeRun(t *testing.T) {
	whole := mustCompare(t, exactRuns(16, 18, 20, 22, 24), runOf(20), "avg_ms=3%")
	whole.takeFromPlay(mustCompare(t, runOf(20), runOf(30), "avg_ms=3%"), []string{"loading"})
	if got := whole.Limits[0]; got.Outcome() != gate.Fail {
		t.Error(got)
	}
}
