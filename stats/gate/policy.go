package gate

import "fmt"

// UnsurePolicy says what a verdict of CannotTell does to the job. The zero value is FailUnsure.
type UnsurePolicy string

// The values of --cannot-tell.
const (
	FailUnsure   UnsurePolicy = "fail"
	WarnOfUnsure UnsurePolicy = "warn"
)

// UnmarshalText refuses an unknown policy.
func (p *UnsurePolicy) UnmarshalText(text []byte) error {
	return setOneOf(p, text, WarnOfUnsure, FailUnsure)
}

// Judging says which of a phone's runs must meet a Requirement. The zero value is EachRun.
type Judging string

// The values of --judge.
const (
	EachRun   Judging = "each"
	MedianRun Judging = "median"
)

// UnmarshalText refuses an unknown way to judge.
func (j *Judging) UnmarshalText(text []byte) error { return setOneOf(j, text, MedianRun, EachRun) }

func setOneOf[T ~string](to *T, text []byte, one, other T) error {
	value := T(text)
	if value != one && value != other {
		return fmt.Errorf("%q is neither %s nor %s", value, one, other)
	}
	*to = value
	return nil
}

// Tolerate marks the unsure verdicts as warnings, in place, if the budget says so. One that involves a hang stays red.
func (b Budget) Tolerate(verdicts []Verdict) {
	for i, v := range verdicts {
		involvesHang := v.AllowedBy != ""
		verdicts[i].Tolerated = b.CannotTell == WarnOfUnsure && v.Outcome() == CannotTell && !involvesHang
	}
}

// IsRed reports whether the verdict fails the job.
func (v Verdict) IsRed() bool { return !v.Passed && !v.Skipped && !v.Tolerated }
