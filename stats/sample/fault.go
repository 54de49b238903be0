package sample

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Fault is the gist of a crash report. A field is empty if the report does not have it.
type Fault struct {
	Kind string // the signal, or the class of the exception without its package
	// Function is the innermost one of the game's own. Where that has no name, it is a library with an offset.
	Function string
}

// String is such as "SIGSEGV in Spawner::SpawnWave".
func (f Fault) String() string {
	if f.Kind == "" || f.Function == "" {
		return f.Kind
	}
	return f.Kind + " in " + f.Function
}

var (
	signalLine = regexp.MustCompile(`^signal \d+ \((SIG\w+)\)`)
	// nativeFrame is a call in C or C++, such as "#00 pc 0001a2b4 /data/libgame.so (Spawn()+12)".
	// It gives the offset, the file, and the rest of the line.
	nativeFrame = regexp.MustCompile(`^ *#\d+ pc 0*([0-9a-f]+) +(\S+)(.*)$`)
	// nativeSymbol is the function in that rest, which may also have an offset into the app's archive (APK) and a build id.
	nativeSymbol = regexp.MustCompile(`^(?: \(offset 0x[0-9a-f]+\))? \((.+?)(?:\+\d+)?\)(?: \(BuildId: \w+\))?$`)
	notASymbol   = regexp.MustCompile(`^(?:BuildId: |offset 0x)`)
	// managedFrame is a frame of Java or Kotlin. Unity writes native frames in this form too, with the library first.
	managedFrame = regexp.MustCompile(`^\s+at ([^(]+)\(`)

	// A crash often ends in the system, which was only asked to abort or was given a bad pointer.
	systemFile = regexp.MustCompile(`^(?:/(?:system|system_ext|apex|vendor|product|odm)/|\[|<|/memfd:)` +
		`|(?:^|[/!])(?:libc|libm|libart|libc\+\+(?:_shared)?)\.so$`)
	// runtimeSymbol is of the C++ library, which is often compiled into the game's own. A template's name follows its return type.
	runtimeSymbol = regexp.MustCompile(`^(?:(?:[\w:*&]+ )?std::|__cxa|__cxxabi|__gxx|_Unwind|abort|demangling_terminate_handler)`)
	// processLine gives the start of the game's package, such as "com.studio", which its own classes share.
	processLine = regexp.MustCompile(`(?m)^Process: (\w+\.\w+)`)
	systemClass = regexp.MustCompile(`^(?:java|javax|jdk|sun|libcore|dalvik|android|androidx|com\.android|kotlin|kotlinx|libc|libart)\.`)
)

// FaultOf reads a crash report, with or without its messages.
func FaultOf(report []string) Fault {
	report = WithoutMessages(report)
	for i, line := range report {
		if m := signalLine.FindStringSubmatch(line); m != nil {
			// Unity hands a signal on as an exception, whose frames are of the managed kind.
			return Fault{Kind: m[1], Function: cmp.Or(firstOwnNative(report[i:]), exceptionOf(report, isNotOfSystem).Function)}
		}
	}
	// Prefer a frame in the studio's own package, since the innermost one outside the system may be in a library that the game only calls.
	if m := processLine.FindStringSubmatch(strings.Join(report, "\n")); m != nil {
		isOfStudio := func(function string) bool { return strings.HasPrefix(function, m[1]+".") }
		if fault := exceptionOf(report, isOfStudio); fault.Function != "" {
			return fault
		}
	}
	return exceptionOf(report, isNotOfSystem)
}

func isNotOfSystem(function string) bool { return !systemClass.MatchString(function) }

func firstOwnNative(lines []string) string {
	for _, line := range lines {
		frame := nativeFrame.FindStringSubmatch(line)
		if frame == nil || systemFile.MatchString(frame[2]) {
			continue
		}
		offset, file := frame[1], frame[2]
		symbol := nativeSymbol.FindStringSubmatch(frame[3])
		if symbol != nil && !notASymbol.MatchString(symbol[1]) {
			if runtimeSymbol.MatchString(symbol[1]) {
				continue
			}
			return withoutParameters(symbol[1])
		}
		return file[strings.LastIndexAny(file, "/!")+1:] + "+0x" + offset
	}
	return ""
}

// withoutParameters cuts the last pair of parentheses off a C++ function, and any qualifier after it.
func withoutParameters(function string) string {
	depth := 0
	for i := strings.LastIndexByte(function, ')'); i > 0; i-- {
		switch function[i] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth == 0 {
			return function[:i]
		}
	}
	return function
}

// exceptionOf reads a Java stack trace. It goes by the last "Caused by", which is the root of the trouble.
// If that has no frame of the game's own, the function is that of the exception which it caused.
func exceptionOf(report []string, isOwn func(function string) bool) (fault Fault) {
	wantsFrame := false
	for _, line := range report {
		if frame := managedFrame.FindStringSubmatch(line); frame != nil {
			if wantsFrame && isOwn(frame[1]) {
				fault.Function = lastParts(frame[1], 2)
				wantsFrame = false
			}
		} else if class, isCause := causeIn(line); class != "" {
			wantsFrame = isCause
			if isCause {
				fault.Kind = lastParts(class, 1)
			}
		}
	}
	return fault
}

// causeIn returns the class of a line that names an exception. A suppressed exception is no cause, nor is what caused that.
func causeIn(line string) (class string, isCause bool) {
	m := exceptionLine.FindStringSubmatch(line)
	if m == nil || wholeLines.MatchString(line) {
		return "", false
	}
	return m[2], slices.Contains([]string{"", "Caused by: "}, m[1])
}

// lastParts keeps the end of a dotted name.
func lastParts(name string, n int) string {
	parts := strings.Split(name, ".")
	return strings.Join(parts[max(len(parts)-n, 0):], ".")
}
