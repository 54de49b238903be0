package summary

import (
	"fmt"

	"frametop/stats/internal/coll"
	"frametop/stats/sample"
	"frametop/stats/words"
)

// Exit is a Death in a summary.
type Exit struct {
	AtS    float64           `json:"at_s"`
	Reason sample.ExitReason `json:"reason"`
}

// SetExits counts the crashes too. nil leaves both unknown.
func (s *Summary) SetExits(exits []Exit) {
	if exits != nil {
		s.Exits, s.Crashes = exits, new(len(coll.Without(exits, func(e Exit) bool { return !e.Reason.IsCrash() })))
	}
}

// FirstCrash tells of the run's first crash, or is empty.
func (s *Summary) FirstCrash() string {
	for _, exit := range s.Exits {
		if exit.Reason.IsCrash() {
			return fmt.Sprintf("the game %s at %s", exit.Reason.Phrase(), words.At(exit.AtS))
		}
	}
	return ""
}
