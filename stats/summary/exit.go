package summary

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"frametop/stats/coll"
	"frametop/stats/sample"
	"frametop/stats/words"
)

// Exit is a fault or an end of the game.
type Exit struct {
	AtS       float64           `json:"at_s"`
	Reason    sample.ExitReason `json:"reason"`
	Segment   *string           `json:"segment"`
	Backtrace []string          `json:"backtrace"`
}

func (e Exit) String() string {
	text := fmt.Sprintf("the game %s at %s", e.Reason.Phrase(), words.At(e.AtS))
	if e.Segment != nil {
		text += ` in "` + *e.Segment + `"`
	}
	return text
}

// Fault is the gist of the backtrace.
func (e Exit) Fault() sample.Fault { return sample.FaultOf(e.Backtrace) }

// AlikeCrashes groups the crashes that have the same reason, signal or exception, and function.
// The worst group comes first: one that ended the game goes before an ANR, and then the larger before the smaller.
func (s *Summary) AlikeCrashes() (groups [][]Exit) {
	type likeness struct {
		reason sample.ExitReason
		fault  sample.Fault
		alone  int // sets apart a backtrace that has no function to go by
	}
	index := map[likeness]int{}
	for i, e := range s.Exits {
		if !e.Reason.IsCrash() {
			continue
		}
		key := likeness{reason: e.Reason, fault: e.Fault()}
		if key.fault.Function == "" && len(e.Backtrace) > 0 {
			key.alone = i + 1
		}
		if _, known := index[key]; !known {
			index[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], e)
	}
	weight := func(group []Exit) int {
		if group[0].Reason.EndsProcess() {
			return len(group)
		}
		return 0
	}
	slices.SortStableFunc(groups, func(a, b []Exit) int { return cmp.Compare(weight(b), weight(a)) })
	return groups
}

// SetExits counts the crashes too. nil leaves both unknown. If s is Unwatched, it is not known that there were none.
func (s *Summary) SetExits(exits []Exit) {
	if exits == nil {
		return
	}
	crashes := coll.Without(exits, func(e Exit) bool { return !e.Reason.IsCrash() })
	s.Exits = exits
	if len(crashes) > 0 || s.Unwatched == nil {
		s.Crashes = new(len(crashes))
	}
}

// WithoutRepeats leaves out each unexplained end that another exit at the same time tells of too.
// The phone may give the reason for an end only after that has been reported without one.
func WithoutRepeats(exits []Exit) []Exit {
	told := map[float64]bool{}
	for _, e := range exits {
		told[e.AtS] = told[e.AtS] || e.Reason != sample.UnknownExit
	}
	kept := exits[:0:0] // nil stays nil
	for _, e := range exits {
		if e.Reason != sample.UnknownExit || !told[e.AtS] {
			kept = append(kept, e)
			told[e.AtS] = true
		}
	}
	return kept
}

// FirstCrash is nil if none of the exits is one.
func FirstCrash(exits []Exit) *Exit {
	if i := slices.IndexFunc(exits, func(e Exit) bool { return e.Reason.IsCrash() }); i >= 0 {
		return &exits[i]
	}
	return nil
}

// FirstCrash is nil if there was none.
func (s *Summary) FirstCrash() *Exit { return FirstCrash(s.Exits) }

// CrashesUnknown reports whether the game may have crashed in a live run without that being seen.
func (s *Summary) CrashesUnknown() bool {
	return s.Crashes == nil && s.Display == nil && s.Source.Traits().Live
}

// IsLeftByCrash reports whether some missing time began with a crash: the game was down, or the run ended there.
func (s *Summary) IsLeftByCrash(m Missing) bool {
	const sameMomentS = 1
	if !slices.Contains([]MissingKind{MissingPause, MissingEnded, MissingCutOff}, m.Kind) {
		return false
	}
	return slices.ContainsFunc(s.Exits, func(e Exit) bool {
		return e.Reason.IsCrash() && math.Abs(e.AtS-m.StartS) <= sameMomentS
	})
}
