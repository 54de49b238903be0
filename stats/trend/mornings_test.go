package trend

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"frametop/stats/coll"
	"frametop/stats/cost"
	"frametop/stats/gate"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

// spelled has a night for each letter: G at 60 FPS, B at 46, and W at 30. Each is a little off, as real nights are.
func spelled(letters string) []Night {
	r := rand.New(rand.NewPCG(5, 6))
	levels := map[rune]float64{'G': 60, 'B': 46, 'W': 30}
	return nightsAt(coll.Map([]rune(letters), func(letter rune) float64 { return levels[letter] * (1 + 0.003*r.NormFloat64()) })...)
}

// ranges writes each change as its last good night and its first bad one, and until when it lasted.
func ranges(steps []Step) string {
	return strings.ReplaceAll(strings.Join(coll.Map(steps, func(s Step) string {
		text := maybe.Value(s.LastGood) + "-" + s.At
		if s.Until != nil {
			text += " until " + *s.Until
		}
		return text
	}), ", "), "night", "")
}

// outcomes joins those of a check.
func outcomes(t *Trend) string {
	return strings.Join(coll.Map(t.Check(), func(v gate.Verdict) string { return string(v.Outcome()) }), ", ")
}

func TestNightsMorningByMorning(t *testing.T) {
	for letters, want := range map[string]struct{ latest, steps, check string }{
		"GGGGGGGG":         {check: "pass"},
		"GGGGGGGGB":        {latest: "7-8", check: "fail"},
		"GGGGGGGGBB":       {latest: "7-8", check: "fail"},
		"GGGGGGGGBBB":      {latest: "7-8", steps: "7-8", check: "fail"},
		"GGGGGGGGBBBB":     {steps: "7-8", check: "pass"},
		"GGGGGGGGBBBBBG":   {steps: "7-8 until 12", check: "pass"},
		"GGGGGGGGBBBBBGGG": {steps: "7-8 until 12, 12-13", check: "pass"},
		"GGGGGGGGWWWB":     {steps: "7-8", check: "pass"},
		"GGGGGGGGBG":       {check: "pass"},
		"GGGGGGGGBW":       {latest: "8-9", check: "fail"},
		"GGGGGGGGWB":       {latest: "7-8", check: "fail"},
		"GGGGGGGGGGBBGB":   {latest: "12-13", steps: "9-10", check: "fail"},
		"GGBBBBBBBB":       {steps: "1-2", check: "pass"},
		"GGBBB":            {latest: "1-2", steps: "1-2", check: "fail"},
		"BBBBBBBBGGGW":     {latest: "10-11", steps: "7-8", check: "fail"},
		"GGGGGGGGWWGGW":    {latest: "11-12", check: "fail"},
		"BBBBBBBBGB":       {latest: "8-9", check: "fail"},
		"GB":               {latest: "0-1", check: "fail"},
		"GG":               {check: "not checked"},
		"GGGGG":            {check: "pass"},
	} {
		got := New(spelled(letters), 0)
		if ranges(got.Latest) != want.latest || ranges(got.Steps) != want.steps || outcomes(got) != want.check {
			t.Errorf("%s: latest %q, steps %q, check %q; want %+v", letters, ranges(got.Latest), ranges(got.Steps), outcomes(got), want)
		}
	}
}

func TestEveryRangeHasItsTwoLevels(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 500 {
		letters := "GGGG"
		for range r.IntN(6) {
			letters += strings.Repeat([]string{"G", "B"}[r.IntN(2)], 1+r.IntN(4))
		}
		got := New(spelled(letters), 0)
		letterOf := func(night string) byte {
			n, _ := strconv.Atoi(strings.TrimPrefix(night, "night"))
			return letters[n]
		}
		for _, s := range slices.Concat(got.Latest, got.Steps) {
			if letterOf(s.At) == letterOf(*s.LastGood) || s.Worse != (letterOf(s.At) == 'B') {
				t.Fatalf("%s: %s", letters, ranges([]Step{s}))
			}
		}
		if strings.HasSuffix(letters, "GB") && len(got.Latest) == 0 || strings.HasSuffix(letters, "G") && len(got.Latest) > 0 {
			t.Fatalf("%s: latest is %q", letters, ranges(got.Latest))
		}
	}
}

func TestOneGoodNightAtTheStartIsAWarning(t *testing.T) {
	got := New(spelled("GBBBBBBB"), 0)
	if len(got.Steps) > 0 || !strings.Contains(strings.Join(got.Warnings, ""), "FPS on its first night") {
		t.Error(got.Steps, got.Warnings)
	}
}

func TestAFreezeOnTheLastNightIsRed(t *testing.T) {
	eightSeconds := []summary.Interval{{StartS: 3, DurationS: 8}}
	for name, freeze := range map[string]func(*summary.Summary){
		"a frozen frame": func(s *summary.Summary) { s.Exact.FrozenFrames, s.Exact.MaxMs = 1, 3000 },
		"a pause":        func(s *summary.Summary) { s.Pauses = eightSeconds },
		"a hang":         func(s *summary.Summary) { s.OpenFrame = &eightSeconds[0] },
	} {
		for frozenFrom, want := range map[int]string{7: "6-7", 5: "4-5", 0: ""} {
			nights := spelled("GGGGGGGG")
			for _, night := range nights[frozenFrom:] {
				freeze(&night.Runs[0].Summary)
			}
			if got := ranges(New(nights, 0).Latest); got != want {
				t.Errorf("%s from night %d: %q", name, frozenFrom, got)
			}
		}
	}
}

func TestCrashedNightsAreDatedAtTheFirst(t *testing.T) {
	nights := spelled("GGGGGGGG")
	for _, night := range nights[4:] {
		night.Runs[0].Summary.SetExits([]summary.Exit{{AtS: 3, Reason: sample.Crash}})
	}
	if got := ranges(New(nights, 0).Latest); got != "3-4" {
		t.Error(got)
	}
}

func TestPhonesThatComeAndGo(t *testing.T) {
	for _, c := range []struct {
		first, last int
		want        string
	}{{0, 29, "pass"}, {0, 28, "fail"}, {0, 5, "pass"}, {28, 29, "not checked, pass"}} {
		nights := spelled(strings.Repeat("G", 30))
		for n := c.first; n <= c.last; n++ {
			other := nights[n].Runs[0]
			other.Summary.Device.Serial = new("B")
			nights[n].Runs = append(nights[n].Runs, other)
		}
		if got := outcomes(New(nights, 0)); got != c.want {
			t.Errorf("a phone from night %d to %d: %s", c.first, c.last, got)
		}
	}
}

func TestNightsOfAnotherGameAreLeftOut(t *testing.T) {
	nights := spelled("GGGGGGWWWWWW")
	for n := range nights {
		nights[n].Runs[0].Summary.Layer.Package = new([]string{"org.old", "org.new"}[n/6])
	}
	got := New(nights, 0)
	if len(got.Steps) > 0 || len(got.Phones[0].Points) != 6 || !strings.Contains(got.Warnings[0], "Runs of org.old are left out") {
		t.Error(got.Steps, got.Warnings)
	}
}

func TestAMissingPhoneIsRedOnAScheduleWithWeekends(t *testing.T) {
	nights := spelled(strings.Repeat("G", 13))
	for n := range nights {
		s := &nights[n].Runs[0].Summary
		s.StartedAt = new(s.StartedAt.AddDate(0, 0, 2*(n/5)))
		if other := nights[n].Runs[0]; n < 12 {
			other.Summary.Device.Serial = new("B")
			nights[n].Runs = append(nights[n].Runs, other)
		}
	}
	if got := outcomes(New(nights, 0)); got != "fail" {
		t.Error(got)
	}
}

func TestALastNightOfAnotherAppIsRed(t *testing.T) {
	nights := spelled("GGGGGGGGW")
	for n := range nights {
		nights[n].Runs[0].Summary.Layer.Package = new([]string{"org.game", "org.launcher"}[n/8])
	}
	if got := outcomes(New(nights, 0)); got != "fail" {
		t.Error(got)
	}
}

func TestANewFreezeBesideAUsualOneIsRedForThreeMornings(t *testing.T) {
	for mornings, want := range map[int]string{1: "7-8", 2: "7-8", 3: "7-8", 4: ""} {
		nights := spelled(strings.Repeat("G", 8+mornings))
		for n := range nights {
			exact := nights[n].Runs[0].Summary.Exact
			exact.FrozenFrames = 1
			exact.MaxMs = []float64{800, 4500}[n/8]
		}
		if got := ranges(New(nights, 0).Latest); got != want {
			t.Errorf("morning %d: %q", mornings, got)
		}
	}
}

func TestAGameThatKeepsGettingSlowerStaysRed(t *testing.T) {
	fps := slices.Repeat([]float64{60}, 8)
	for morning := range 14 {
		fps = append(fps, 0.97*fps[len(fps)-1])
		if got := outcomes(New(nightsAt(fps...), 0)); !strings.HasPrefix(got, "fail") {
			t.Errorf("morning %d: %s", morning+1, got)
		}
	}
}

func TestANightOfMostlySpoiledRunsIsRed(t *testing.T) {
	for spoiled, want := range map[int]string{1: "pass", 4: "fail"} {
		nights := spelled("GGGGGGGG")
		last := &nights[7]
		last.Runs = slices.Repeat(last.Runs, 5)
		for i := range spoiled {
			last.Runs[i].Summary.Failures = []string{"the command failed"}
		}
		if got := outcomes(New(nights, 0)); got != want {
			t.Errorf("%d of 5 spoiled: %s", spoiled, got)
		}
	}
}

func TestMoreWorkAtTheSameRateIsAStepUnlessItIsInDoubt(t *testing.T) {
	for clockHidden, want := range map[bool]string{false: "7-8, 7-8", true: ""} {
		nights := spelled("GGGGGGGGGGGG")
		for n := range nights {
			needs := cost.Frame{MainMs: new(11 + 0.02*float64(n%3) + 3*float64(n/8))}
			if clockHidden {
				needs.Doubts = []cost.Doubt{{Part: cost.Main, Why: cost.ClockHidden, LeastMs: 4, MostMs: *needs.MainMs}}
			}
			nights[n].Runs[0].Summary.FrameCost = needs.Against(60)
		}
		if got := ranges(New(nights, 0).Steps); got != want {
			t.Errorf("with a hidden clock %v: %q, want %q", clockHidden, got, want)
		}
	}
}
