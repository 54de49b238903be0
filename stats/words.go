package stats

import (
	"fmt"
	"strings"
	"time"
)

// Plural writes a count with its noun: "1 frame", "2 frames".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "ch") || strings.HasSuffix(noun, "sh") {
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Clock writes a time in the run: 02:14, or 1:02:14.
func Clock(d time.Duration) string {
	s := int(max(d, 0) / time.Second)
	if s >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
	}
	return fmt.Sprintf("%02d:%02d", s/60, s%60)
}

// These sentences are saved in a summary, so they are made here although they speak of the command line. Any other belongs in ui.
const (
	restAdvice            = "If this screen draws only when touched, these are rests: pass --idle-over 300ms."
	stagesNotAskedFor     = "gfxinfo runs inside the app, so it is read only with --stages or the Causes tab"
	stacksNeedATrace      = "they come from a Perfetto trace; see frametop trace"
	stacksNeedAProcess    = "the app's process is not known; it takes --package and a trace with a process list"
	callStacksNotAskedFor = "frametop trace --stacks samples them"
	nothingTraced         = "the trace has no slice or call stack of the app then; frametop trace --stacks samples what runs."
	profileableAdvice     = `it needs <profileable android:shell="true"/> inside <application> in AndroidManifest.xml`
)

// NotProfileable is why a release build has no call stacks.
const NotProfileable = "the app is not profileable; " + profileableAdvice

// String writes the filter as the flags that set it.
func (f Filter) String() string {
	var parts []string
	if f.Package != "" {
		parts = append(parts, fmt.Sprintf("--package %q", f.Package))
	}
	if f.Layer != "" {
		parts = append(parts, fmt.Sprintf("--layer %q", f.Layer))
	}
	return strings.Join(parts, " ")
}

// Lasting writes a number of seconds roughly: 6 s, or 10 min.
func Lasting(seconds float64) string {
	if seconds >= 120 {
		return fmt.Sprintf("%.0f min", seconds/60)
	}
	return fmt.Sprintf("%.0f s", seconds)
}
