package cli

import (
	"context"
	"fmt"
	"os"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"frametop/stats/maybe"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/stats/words"
	"frametop/ui/dashboard"
	"frametop/ui/internal/outfile"
	"frametop/ui/live"
	"frametop/ui/plain"
	"frametop/ui/report"
)

// showDashboard returns when the user quits or ctx ends, with the terminal restored.
func showDashboard(ctx context.Context, env *Env, cfg dashboard.Config) error {
	cfg.Renderer = lipgloss.NewRenderer(env.Stdout)
	cfg.Details = report.Details
	// main has the signals: bubbletea's own handler races with a context. The screen changes twice
	// a second, and the default of 60 flushes a second would cost more than all the measuring.
	options := []tea.ProgramOption{tea.WithOutput(env.Stdout), tea.WithAltScreen(), tea.WithoutSignalHandler(), tea.WithFPS(12)}
	if env.Stdin != os.Stdin { // left to itself, bubbletea opens the terminal when standard input is a pipe
		options = append(options, tea.WithInput(env.Stdin))
	}
	p := tea.NewProgram(dashboard.New(cfg), options...)
	defer context.AfterFunc(ctx, p.Quit)()
	if _, err := p.Run(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("the dashboard failed: %w", err)
	}
	return nil
}

// statusLine is rewritten in place on a terminal. Elsewhere each one is a line of a log.
type statusLine struct {
	env   *Env
	shown bool
}

func (s *statusLine) inPlace() bool { return s.env.progressWidth() > 0 }

func (s *statusLine) show(text string) {
	width := s.env.progressWidth()
	if width == 0 {
		s.env.status(text)
		return
	}
	s.shown = true
	_, _ = fmt.Fprint(s.env.Stderr, "\r"+ansi.Truncate(plain.Safe(text), width-1, "…")+ansi.EraseLineRight)
}

func (s *statusLine) clear() {
	if s.shown {
		s.shown = false
		_, _ = fmt.Fprint(s.env.Stderr, "\r"+ansi.EraseLineRight)
	}
}

// showProgress reports on a headless run until ctx ends.
func showProgress(ctx context.Context, env *Env, r *live.Monitor, duration time.Duration, notes <-chan string) {
	line := statusLine{env: env}
	defer line.clear()
	every := 5 * time.Second
	if line.inPlace() {
		every = time.Second
	}
	said := map[string]string{}
	sayOnce := func(topic, text string) {
		if said[topic] != text && text != "" {
			line.clear()
			env.status(text)
		}
		said[topic] = text
	}
	const early, patience = 100 * time.Millisecond, 1200 * time.Millisecond
	looked := time.Now()
	var shown time.Time
	for {
		// Waking with the poller costs less than by a timer, which is only for a phone that has stopped answering.
		select {
		case <-ctx.Done():
			return
		case note := <-notes:
			sayOnce("note", note)
		case <-r.Changed():
			if time.Since(looked) < time.Second-early {
				continue
			}
		case due := <-time.After(patience):
			if time.Since(due) > time.Second { // the computer slept, and the phone only seems to be silent
				continue
			}
		}
		looked = time.Now()
		s := r.Health()
		if !s.Started {
			continue
		}
		sayOnce("phone", s.TroubleLine())
		sayOnce("disk", s.DiskLine())
		sayOnce("warning", s.Notice)
		if time.Since(shown) >= every-early {
			shown = looked
			line.show(progress(new(r.State(false)), duration))
		}
	}
}

func progress(s *live.State, duration time.Duration) string {
	clock := words.Clock(s.Timeline.End)
	if s.Warmup > 0 {
		clock = "warm-up " + words.Clock(s.Warmup)
	} else if duration > 0 {
		clock += "/" + words.Clock(duration)
	}
	if s.Summary.Source == sample.FromSimulator {
		clock += " simulated"
	}
	m, _ := s.Summary.Best()
	if m == nil {
		return plain.Join(clock, "waiting for frames")
	}
	silence := ""
	if l := s.ExcusedSilence(); l != nil {
		silence = l.Kind.Doing()
	} else if s.Silence > 0 {
		silence = fmt.Sprintf("no frames for %.0f s", s.Silence.Seconds())
	}
	return plain.Join(clock, silence, plain.Frames(m.Frames), fmt.Sprintf("average %.1f FPS", m.AvgFPS),
		plain.Percent(m.JankyPercent)+" janky", sample.Title(maybe.Value(s.Summary.Layer.Name)))
}

// snapshotKey is what the s key does. The names of the run's excerpts are relative to tracesFrom.
func snapshotKey(env *Env, tracesFrom string, result func() (result.Summarized, error)) func() (string, error) {
	return func() (string, error) {
		run, err := result()
		if err != nil {
			return "", err
		}
		return outfile.SaveNew(report.OfRun(&run).TracesFrom(tracesFrom), env.Clock.Now())
	}
}

// showNotes is showProgress without the progress.
func showNotes(ctx context.Context, env *Env, notes <-chan string) {
	for {
		select {
		case <-ctx.Done():
			return
		case note := <-notes:
			env.status(note)
		}
	}
}
