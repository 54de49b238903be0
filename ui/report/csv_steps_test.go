package report

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/stats/result"
	"frametop/stats/series"
)

func TestANewSeriesComesAfterTheReleasedColumns(t *testing.T) {
	released, err := os.ReadFile("../../testdata/v1/c9de891/every.csv")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	defs := slices.Insert(slices.Clone(series.Builtin()), 3, series.Def{Name: "fan_rpm"})
	var run result.Summarized
	run.Summary.SeriesDefs = defs
	if err := NewSteps(&out, time.Second).Finish(&run); err != nil {
		t.Fatal(err)
	}
	head := strings.TrimSpace(out.String())
	if !strings.HasPrefix(head, strings.TrimSpace(string(released))+",") || !strings.Contains(head, ",fan_rpm") {
		t.Error(head)
	}
}
