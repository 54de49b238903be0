package sample

import (
	"fmt"
	"regexp"
	"strings"

	"frametop/stats/engine"
)

// MaxBacktrace bounds the lines of a Death's backtrace.
const MaxBacktrace = 64

// wholeLines are the lines of a crash report that hold nothing but code and numbers.
var wholeLines = regexp.MustCompile(`^(?:` + strings.Join([]string{
	`Process: [\w.:]+, PID: \d+`,
	`ABI: '\w+'`,
	`signal \d+ \(SIG\w+\), code -?\d+ \([A-Z_?]+(?: from pid \d+, uid \d+)?\), fault addr (?:0x[0-9a-f]+|-+)(?: \((?:read|write)\))?`,
	`Cause: (?:null pointer dereference|call to null function pointer|stack pointer is [a-z -]+; likely due to stack overflow\.)`,
	`backtrace:`,
	` *#\d+ pc [0-9a-f]+ .*`,
}, "|") + `)$`)

var (
	// javaFrame also matches the line that stands for the frames which an exception shares with the one that it caused.
	javaFrame = regexp.MustCompile(`^\s+(?:\.\.\. \d+ more|at [\w$]+(?:\.[\w$<>-]+)+\((?:[\w$.: -]|@@)*\))$`)
	// libraryFrame is a frame of native code, as Unity puts it into a Java exception.
	libraryFrame = regexp.MustCompile(`^\s+at lib[\w+-]+\.[\w$.:<>,*&~()\[\] +-]+\)$`)
	// oddFrame is a Java frame whose place in the source may be any text.
	oddFrame = regexp.MustCompile(`^(\s+at [\w$]+(?:\.[\w$<>-]+)+)\(.*\)$`)

	javaHeading   = regexp.MustCompile(`^FATAL EXCEPTION(?:: (.*))?$`)
	nativeHeading = regexp.MustCompile(`^(pid: \d+, tid: \d+)(?:, name: (.*?))?(  >>> [\w.:]+ <<<)$`)

	// exceptionLine gives the words before an exception's class, and the class. Its message follows a colon.
	exceptionLine = regexp.MustCompile(`^(\s*(?:Caused by|Suppressed): )?([\w$]+(?:\.[\w$]+)*)(?::.*)?$`)
	usualClass    = regexp.MustCompile(`(?:Exception|Error|Throwable)$`)
	plainName     = regexp.MustCompile(`^[\w.]+(?: \d+)?$`)
)

// WithoutMessages returns what is safe to hand on of a crash report: the signal, the exceptions' classes, and the frames.
// An app may put anything into a message, such as an address or a token, and a message may have many lines.
// So only lines of a known form are kept. A second call changes nothing.
func WithoutMessages(report []string) (kept []string) {
	previous := ""
	for _, line := range report {
		if safe := safePart(line, previous); safe != "" {
			kept = append(kept, safe)
		}
		previous = line
	}
	return kept
}

// safePart is empty for a line of which nothing is kept.
func safePart(line, previous string) string {
	if wholeLines.MatchString(line) || isJavaFrame(line) {
		return line
	}
	if m := oddFrame.FindStringSubmatch(line); m != nil {
		return m[1] + "(Unknown Source)"
	}
	if m := javaHeading.FindStringSubmatch(line); m != nil {
		return "FATAL EXCEPTION" + threadIfKnown(": ", m[1])
	}
	if m := nativeHeading.FindStringSubmatch(line); m != nil {
		return m[1] + threadIfKnown(", name: ", m[2]) + m[3]
	}
	return exceptionClass(line, previous)
}

func isJavaFrame(line string) bool {
	return javaFrame.MatchString(line) || libraryFrame.MatchString(line)
}

// threadIfKnown keeps the name of a thread only if Android or an engine chose it. Some libraries name a thread after the URL that it loads.
func threadIfKnown(label, name string) string {
	hint := engine.HintOf(name)
	isKnown := name == "main" || hint.OfEngine || hint.MakesFrames
	if isKnown && plainName.MatchString(name) {
		return label + name
	}
	return ""
}

// exceptionClass cuts the message off a line that names an exception. It is empty for any other line.
// A line within a message can look the same, so the line must also stand where an exception does.
func exceptionClass(line, previous string) string {
	m := exceptionLine.FindStringSubmatch(line)
	if m == nil {
		return ""
	}
	label, class := m[1], m[2]
	hasUsualName := usualClass.MatchString(class)
	isFirst := label == "" && strings.HasPrefix(previous, "Process: ") && wholeLines.MatchString(previous)
	switch {
	case isFirst && (hasUsualName || strings.Contains(class, ".")):
		return class
	case label != "" && (hasUsualName || isJavaFrame(previous)):
		return label + class
	}
	return ""
}

// Shortened cuts a crash report down to MaxBacktrace lines. The root of a chain of exceptions comes last,
// so each exception first loses its outer frames, in whose place it gets Java's own line for frames that are left out.
func Shortened(report []string) []string {
	const framesOfEach = 12
	if len(report) <= MaxBacktrace {
		return report
	}
	var kept []string
	inARow := 0
	for i, line := range report {
		inARow++
		if !isJavaFrame(line) {
			inARow = 0
		}
		endsRow := i+1 == len(report) || !isJavaFrame(report[i+1])
		if inARow <= framesOfEach {
			kept = append(kept, line)
		} else if endsRow {
			kept = append(kept, fmt.Sprintf("\t... %d more", inARow-framesOfEach))
		}
	}
	return kept[:min(len(kept), MaxBacktrace)]
}
