package sim

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"frametop/device"
)

type logLine struct {
	at        time.Duration
	tag, text string
}

// wallClock is the phone's own, which is not the computer's.
func wallClock(at time.Duration) time.Duration { return 1_773_480_000*time.Second + at }

// logStream is a logcat that knows -T and -e.
type logStream struct {
	phone  *Phone
	since  float64
	filter *regexp.Regexp
	next   int
}

// Stream implements device.Streamer, for logcat.
func (p *Phone) Stream(cmd device.Command) (device.Stream, error) {
	value := func(flag string) string { return cmd.Args[slices.Index(cmd.Args, flag)+1] }
	since, err := strconv.ParseFloat(value("-T"), 64)
	if err != nil {
		return nil, err
	}
	s := &logStream{phone: p, since: since, filter: regexp.MustCompile(value("-e"))}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.unplugged {
		p.streams = append(p.streams, s)
	}
	return s, nil
}

func (s *logStream) Lines() (lines []string, ended bool) {
	const delay = 80 * time.Millisecond
	p := s.phone
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Contains(p.streams, s) {
		return nil, true
	}
	p.advance()
	if s.next == 0 {
		lines = append(lines, "--------- beginning of main")
	}
	for ; s.next < len(p.log) && p.log[s.next].at+delay <= p.now && !p.hung; s.next++ {
		if l := p.log[s.next]; wallClock(l.at).Seconds() >= s.since-1e-6 && s.filter.MatchString(l.text) {
			lines = append(lines, fmt.Sprintf("%19.6f %5d %5d I %-8s: %s", wallClock(l.at).Seconds(), appPID, appPID+1, l.tag, l.text))
		}
	}
	return lines, false
}

func (s *logStream) Close() {
	s.phone.mu.Lock()
	defer s.phone.mu.Unlock()
	s.phone.streams = slices.DeleteFunc(s.phone.streams, func(o *logStream) bool { return o == s })
}
