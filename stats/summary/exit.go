package summary

import (
	"fmt"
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

// SetExits counts the crashes too. nil leaves both unknown.
func (s *Summary) SetExits(exits []Exit) {
	if exits == nil {
		return
	}
	crashes := coll.Without(exits, func(e Exit) bool { return !e.Reason.IsCrash() })
	s.Exits = exits
	s.Crashes = new(len(crashes))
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

// Unwatched reports whether the game may have crashed in a live run without that being seen.
func (s *Summary) Unwatched() bool {
	return s.Crashes == nil && s.Display == nil && s.Source.Traits().Live
}
