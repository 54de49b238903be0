package dumpsys

import (
	"regexp"
	"slices"

	"frametop/stats/sample"
)

// ResumedWord is in each line that ParseResumed reads.
const ResumedWord = "ResumedActivity"

// Each task has a line for its resumed activity: mResumedActivity up to Android 12, and then topResumedActivity.
// The last line without such a prefix is for the phone as a whole.
var resumedLine = regexp.MustCompile(`(?m)^\s*(m|top|)` + ResumedWord + `[:=] *ActivityRecord\{(.*)`)

// ParseResumed reads dumpsys activity activities. It returns the activities that are in front, the one with the focus first.
// A split screen has two, and a screen that is off has none.
func ParseResumed(text []byte) (resumed []sample.Activity) {
	for _, m := range resumedLine.FindAllSubmatch(text, -1) {
		activity := sample.ActivityIn(string(m[2]))
		hasFocus := len(m[1]) == 0
		switch {
		case activity == "":
		case hasFocus:
			resumed = slices.Insert(slices.DeleteFunc(resumed, activity.Is), 0, activity)
		case !slices.Contains(resumed, activity):
			resumed = append(resumed, activity)
		}
	}
	return resumed
}
