package probe

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// Parsers for the files of /proc and /sys. Each is given what cat printed, which may be its complaint.

func number(word []byte) (int64, bool) {
	n, err := strconv.ParseInt(string(word), 10, 48)
	return n, err == nil && n >= 0
}

// firstNumber reads a file that holds one number, with or without a unit.
func firstNumber(text []byte) (int64, bool) {
	for word := range bytes.FieldsSeq(text) {
		return number(bytes.TrimSuffix(word, []byte("%")))
	}
	return 0, false
}

// ticks are a core's, of 10 ms each.
type ticks struct{ busy, all int64 }

// allCores is the name that parseCores gives their sum.
const allCores = ""

// parseCores reads /proc/stat. A core that is offline has no line.
func parseCores(text []byte) map[string]ticks {
	const idle, ioWait = 3, 4
	const columns = 8 // Later columns repeat earlier ones.
	cores := map[string]ticks{}
	for line := range bytes.Lines(text) {
		if !bytes.HasPrefix(line, []byte("cpu")) {
			continue
		}
		fields := bytes.Fields(line)
		var t ticks
		for i, word := range fields[1:min(len(fields), 1+columns)] {
			n, _ := number(word)
			t.all += n
			if i != idle && i != ioWait {
				t.busy += n
			}
		}
		cores[string(fields[0][len("cpu"):])] = t
	}
	return cores
}

// task is a line of /proc/PID/stat, or of a thread's.
type task struct {
	id     int32
	pid    int32 // of its process
	name   string
	faults int64 // major page faults
	ticks  int64 // of CPU time
	start  int64 // when it started, which tells it from an earlier task with the same id
	core   int64 // on which it last ran

	// These are zero on a shell without Reader's functions.
	sched       counters
	schedBefore counters // when Reader last saw the thread
	hasSched    bool     // set by since if the kernel counts sched
}

// parseTask takes the name from the first bracket to the last, since it may hold any.
func parseTask(line []byte) (t task, ok bool) {
	const majorFaults, user, system, start, core = 12, 14, 15, 22, 39 // as proc(5) numbers the fields
	open := bytes.Index(line, []byte(" ("))
	shut := bytes.LastIndexByte(line, ')')
	if open < 0 || shut < open {
		return t, false
	}
	id, err := strconv.ParseInt(string(line[:open]), 10, 32)
	if err != nil || id <= 0 {
		return t, false
	}
	t.id = int32(id)
	n := 2
	for word := range bytes.FieldsSeq(line[shut+1:]) {
		n++
		switch n {
		case majorFaults:
			t.faults, _ = number(word)
		case user, system:
			spent, _ := number(word)
			t.ticks += spent
		case start:
			t.start, _ = number(word)
		case core:
			t.core, ok = number(word)
			t.name = strings.ToValidUTF8(string(line[open+2:shut]), "")
			return t, ok
		}
	}
	return t, false
}

// parseTasks passes over cat's complaints about threads that ended while it read.
func parseTasks(text []byte) (out []task) {
	var unfinished []byte // a line that stops inside a name, since a name may hold a line break
	var header task
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("= ")) {
			header = parseTaskHeader(line)
			unfinished = nil
			continue
		}
		t, ok := parseTask(line)
		if unfinished != nil {
			line = append(unfinished, line...)
			if joined, whole := parseTask(line); whole {
				t, ok = joined, true
			}
		}
		unfinished = nil
		switch {
		case ok:
			t.pid = header.pid
			t.schedBefore = header.schedBefore
			t.sched = header.sched
			out = append(out, t)
			header = task{}
		case stopsInsideName(line):
			unfinished = slices.Clone(line)
		}
	}
	return out
}

// parseTaskHeader reads the line that Reader prints above a thread: "=", the pid, the old schedstat and the new one.
func parseTaskHeader(line []byte) task {
	words := bytes.Fields(line)
	if len(words) != 2+2*counterWords {
		return task{}
	}
	pid, _ := strconv.ParseInt(string(words[1]), 10, 32)
	return task{pid: int32(pid), schedBefore: parseCounters(words[2:]), sched: parseCounters(words[2+counterWords:])}
}

func stopsInsideName(line []byte) bool {
	const longestName = 15
	open := bytes.Index(line, []byte(" ("))
	return open > 0 && len(line)-open-len(" (") <= longestName
}

// namedNumber reads a line such as "VmRSS:  92732 kB" of /proc/PID/status or /proc/meminfo.
func namedNumber(text []byte, name string) (int64, bool) {
	for line := range bytes.Lines(text) {
		if rest, found := bytes.CutPrefix(line, []byte(name+":")); found {
			return firstNumber(rest)
		}
	}
	return 0, false
}

// residency is a cluster's time_in_state: the ticks that it has run, and those times their clock, and over it.
type residency struct{ ticks, kHzTicks, ticksPerKHz float64 }

func parseResidency(text []byte) (r residency, ok bool) {
	for line := range bytes.Lines(text) {
		clock, spent, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
		kHz, isClock := number(clock)
		if n, isCount := number(spent); isClock && isCount {
			r.ticks += float64(n)
			r.kHzTicks += float64(n) * float64(kHz)
			r.ticksPerKHz += float64(n) / float64(max(kHz, 1))
			ok = true
		}
	}
	return r, ok
}

// parseNumbers reads a file of nothing but numbers, such as "4 5 6".
func parseNumbers(text []byte) (out []int64) {
	for word := range bytes.FieldsSeq(text) {
		n, ok := number(word)
		if !ok {
			return nil
		}
		out = append(out, n)
	}
	return out
}
