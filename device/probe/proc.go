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
	const idle, ioWait, columns = 3, 4, 8 // later columns repeat earlier ones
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
	id, pid                    int32 // pid is its process's
	name                       string
	faults, ticks, start, core int64
	sched, was                 counters // now, and when Reader last saw it; zero without Reader
}

// parseTask takes the name from the first bracket to the last, since it may hold any.
func parseTask(line []byte) (t task, ok bool) {
	const majorFaults, user, system, start, core = 12, 14, 15, 22, 39 // as proc(5) numbers the fields
	open, shut := bytes.Index(line, []byte(" (")), bytes.LastIndexByte(line, ')')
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

// parseTasks passes over cat's complaints about threads that ended while it read. A name may hold a line break.
func parseTasks(text []byte) (out []task) {
	const longestName = 15
	var unfinished []byte
	var head task
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("= ")) {
			head, unfinished = task{}, nil
			if words := bytes.Fields(line); len(words) == 8 {
				pid, _ := strconv.ParseInt(string(words[1]), 10, 32)
				head = task{pid: int32(pid), was: parseCounters(words[2:]), sched: parseCounters(words[5:])}
			}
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
		if open := bytes.Index(line, []byte(" (")); ok {
			t.pid, t.was, t.sched = head.pid, head.was, head.sched
			out, head = append(out, t), task{}
		} else if open > 0 && len(line)-open-2 <= longestName {
			unfinished = slices.Clone(line)
		}
	}
	return out
}

// named reads a line such as "VmRSS:  92732 kB" of /proc/PID/status or /proc/meminfo.
func named(text []byte, name string) (int64, bool) {
	for line := range bytes.Lines(text) {
		if rest, found := bytes.CutPrefix(line, []byte(name+":")); found {
			return firstNumber(rest)
		}
	}
	return 0, false
}

// residency is a cluster's time_in_state: the ticks that it has run, and those weighted by their clock.
type residency struct{ ticks, kHzTicks float64 }

func parseResidency(text []byte) (r residency, ok bool) {
	for line := range bytes.Lines(text) {
		clock, spent, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
		kHz, isClock := number(clock)
		if n, isCount := number(spent); isClock && isCount {
			r, ok = residency{r.ticks + float64(n), r.kHzTicks + float64(n)*float64(kHz)}, true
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
