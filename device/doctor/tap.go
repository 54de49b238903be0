// Package doctor shows what a phone answers to each of frametop's reads, and keeps the replies for a bug report.
package doctor

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/life"
	"frametop/device/link"
	"frametop/device/tracing"
	"frametop/stats/units"
)

// Tap is a phone that keeps each command and its reply.
type Tap struct {
	link.Phone
	Clock link.Clock
	// CrashMessages keeps the game's backtraces, with their messages.
	CrashMessages bool

	mu  sync.Mutex
	log []exchange

	samplingKnown bool
	noStacks      string
}

type exchange struct {
	args  []string
	reply link.Reply
	took  time.Duration
	err   error
}

// Connect implements link.Phone.
func (t *Tap) Connect(ctx context.Context) (link.Shell, error) {
	shell, err := t.Phone.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return tappedShell{Shell: shell, tap: t}, nil
}

type tappedShell struct {
	link.Shell
	tap *Tap
}

func (s tappedShell) Run(ctx context.Context, cmd link.Command) (link.Reply, error) {
	asked := s.tap.Clock.Now()
	reply, err := s.Shell.Run(ctx, cmd)
	e := exchange{args: cmd.Args, reply: reply, took: s.tap.Clock.Now().Sub(asked), err: err}
	e.reply.Output = bytes.Clone(reply.Output)
	s.tap.mu.Lock()
	defer s.tap.mu.Unlock()
	s.tap.log = append(s.tap.log, e)
	return reply, err
}

// TryTheRest makes the reads that other commands need. None changes anything.
func (t *Tap) TryTheRest(ctx context.Context, pkg string) {
	run := func(cmd link.Command) (link.Reply, error) {
		ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		shell, err := t.Connect(ctx)
		if err != nil {
			return link.Reply{}, err
		}
		defer shell.Close()
		return shell.Run(ctx, cmd)
	}
	// The errors are not lost: the Tap keeps each one with its read.
	_, _ = run(link.NewCommand("perfetto", "--query"))
	_, _ = run(link.NewCommand("logcat", "-b", "main", "-d", "-v", "threadtime", "-v", "epoch", "-v", "usec",
		"-t", "1", "-e", "frametop: "))
	if pkg != "" {
		t.samplingKnown, t.noStacks, _ = tracing.AskSampling(pkg, run)
	}
}

// name is the same for commands that make the same read. It serves as a file's name too.
func (e *exchange) name() string {
	has := func(arg string) bool { return slices.Contains(e.args, arg) }
	switch tool := e.args[0]; {
	case has("--timestats") && has("-dump"):
		return "timestats"
	case has("--timestats"):
		return "timestats-switch"
	case has("--latency"):
		return "latency"
	case has("exit-info"):
		return "exit-info"
	case tool == "dumpsys" && len(e.args) > 3:
		return e.args[3]
	case tool == "frametop_read" && has("/proc/stat"):
		return "load"
	case tool == "frametop_read":
		return "other-files"
	case tool == "cmd":
		return "cmd-" + e.args[1]
	case tool == "simpleperf_app_runner":
		return "profileable"
	default:
		return tool
	}
}

// fault is empty for a good reply. cat fails if any of its files does, and the readings say which.
func (e *exchange) fault() string {
	err := cmp.Or(e.err, dumpsys.Failure(e.reply.Output))
	if err != nil {
		return err.Error()
	}
	if e.reply.Status == 0 || e.args[0] == "frametop_read" {
		return ""
	}
	first, _, _ := strings.Cut(strings.TrimSpace(string(e.reply.Output)), "\n")
	if e.args[0] == "logcat" { // Its other lines are what apps have logged.
		first = life.LogcatComplaint(string(e.reply.Output))
	}
	return cmp.Or(first[:min(len(first), 120)], "it failed without a word")
}

// Read sums up the commands of one kind.
type Read struct {
	Name      string  `json:"name"`
	Times     int     `json:"times"`
	UsualMs   float64 `json:"usual_ms"` // from asking until the whole reply was here
	LongestMs float64 `json:"longest_ms"`
	Bytes     int     `json:"bytes"` // of the largest reply
	Fault     *string `json:"fault"` // the first
}

// byName keeps the order in which the reads were first made. The run must be over.
func (t *Tap) byName() (groups [][]exchange) {
	for _, e := range t.log {
		i := slices.IndexFunc(groups, func(g []exchange) bool { return g[0].name() == e.name() })
		if i < 0 {
			i = len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], e)
	}
	return groups
}

func (t *Tap) reads(m *mask) []Read {
	out := []Read{}
	for _, group := range t.byName() {
		r := Read{Name: group[0].name(), Times: len(group)}
		for _, e := range group {
			r.Bytes = max(r.Bytes, len(e.reply.Output))
			if fault := e.fault(); fault != "" && r.Fault == nil {
				r.Fault = new(m.text(fault))
			}
		}
		slices.SortFunc(group, func(a, b exchange) int { return cmp.Compare(a.took, b.took) })
		ms := func(i int) float64 { return units.Millis(group[i].took.Round(100 * time.Microsecond)) }
		r.UsualMs = ms(len(group) / 2)
		r.LongestMs = ms(len(group) - 1)
		out = append(out, r)
	}
	return out
}

// last returns the newest reply to a read, and whether it was a good one.
func (t *Tap) last(name string) (text string, good bool) {
	for _, e := range slices.Backward(t.log) {
		if e.name() == name {
			return string(e.reply.Output), e.fault() == ""
		}
	}
	return "", false
}
