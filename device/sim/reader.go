package sim

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"frametop/device/link"
)

// reader is the state of the shell functions through which frametop reads files.
type reader struct {
	files       [2]string
	samples     []byte
	next, until time.Duration
	seen        map[int]string // each thread's schedstat
}

// sampleUntil samples as the shell does between commands.
func (p *Phone) sampleUntil(now time.Duration) {
	const every = 71 * time.Millisecond
	for r := &p.reader; r.files[0] != "" && r.next <= min(now, r.until); r.next += every {
		p.drawUntil(max(r.next, p.now))
		// A frame's work is spread up to when it is shown, and is really done a refresh before that.
		r.samples = fmt.Appendf(r.samples, ",%.6f", wallClock(p.now-p.period(p.now)).Seconds())
		var threads []thread
		if g := p.living(); g != nil {
			threads = p.threads(g)
		}
		for _, file := range r.files {
			id, _ := strconv.Atoi(path.Base(path.Dir(file)))
			if i := slices.IndexFunc(threads, func(t thread) bool { return t.id == id }); i >= 0 {
				r.samples = append(append(r.samples, ' '), p.schedstat(threads[i])...)
			}
		}
	}
}

func (p *Phone) read(paths []string) (reply link.Reply) {
	if p.cfg.Machine.PlainShell {
		return p.cat(paths)
	}
	r := &p.reader
	g := p.living()
	for _, name := range paths {
		files, isSamples := strings.CutPrefix(name, "samples:")
		switch {
		case isSamples:
			reply.Output = fmt.Appendf(reply.Output, "S %s %s%s\n", r.files[0], r.files[1], r.samples)
			r.files[0], r.files[1], _ = strings.Cut(files, ":")
			r.samples = r.samples[:0]
			r.next = max(r.next, p.now)
			r.until = p.now + 10*time.Second
		case g != nil && name == fmt.Sprintf("/proc/%d/task/*/stat", g.pid) && !p.denied(name):
			reply.Output = p.appendChanged(reply.Output, g)
		default:
			reply.Output = append(reply.Output, p.cat([]string{name}).Output...)
		}
	}
	reply.Output = fmt.Appendf(reply.Output, "@ %.6f\n", wallClock(p.now).Seconds())
	return reply
}

// appendChanged lists the threads that have run.
func (p *Phone) appendChanged(out []byte, g *game) []byte {
	const zeros = "0 0 0"
	seen := p.reader.seen
	p.reader.seen = map[int]string{}
	for _, t := range p.threads(g) {
		old := seen[t.id]
		now := string(p.schedstat(t))
		p.reader.seen[t.id] = now
		counted := now != "" && now != zeros
		if old != now || !counted || t.id == g.pid {
			out = fmt.Appendf(out, "= %d %s %s\n", g.pid, cmp.Or(old, zeros), cmp.Or(now, zeros))
			out = appendTask(out, t.id, t.name, t.ran, 0, t.born, t.core)
		}
	}
	return out
}
