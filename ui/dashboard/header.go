package dashboard

import (
	"fmt"
	"time"

	"github.com/charmbracelet/x/ansi"

	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/summary"
	"frametop/stats/units"
	"frametop/stats/words"
	"frametop/ui/grid"
	"frametop/ui/plain"
	"frametop/ui/plot"
)

func (m *model) drawHeader(a grid.Area) {
	a = a.Sub(1, 0, a.W-2, a.H)
	s := &m.state
	sum := &m.state.Summary

	top := a.Row(0)
	put := func(text string, style grid.Style) {
		if text != "" {
			top = top.Right(0, "  "+text, style)
		}
	}
	if a.W >= 70 {
		put(temperature(&s.Timeline.Readings, s.ReadAt, a.W))
	}
	if marks := s.Timeline.Markers; len(marks) > 0 && a.W >= 90 {
		put(ansi.Truncate(marks[len(marks)-1].Text, 16, "…"), grid.Accent)
	}
	put(m.status())
	if s.Recording {
		put("REC", grid.Red)
	}
	put(m.ringStatus())
	if sum.Source == sample.FromSimulator {
		put("simulated", grid.Violet)
	}
	afterName := m.drawName(top, a.W)
	if !s.Started {
		return
	}

	spare := top.Sub(afterName+2, 0, top.W, 1)
	hz := ""
	if s.Period > 0 {
		hz = fmt.Sprintf("%.0f Hz", units.Hertz(s.Period))
	}
	target := m.describeTarget()
	if a.H < 2 {
		spare.Right(0, firstThatFits(spare.W, target, ""), grid.Dim)
		return
	}
	tabs := a.Row(1)
	room := tabs.W - m.drawTabs(tabs) - 1
	model := plain.Or("%s", sum.Device.Model)
	android := plain.Or("Android %s", sum.Device.Android)
	all := firstThatFits(room, plain.Join(model, android, hz, target), plain.Join(model, hz, target), plain.Join(hz, target), "")
	switch {
	case all != "":
		tabs.Right(0, all, grid.Dim)
	case grid.Width(target) <= room:
		tabs.Right(0, target, grid.Dim)
		spare.Right(0, firstThatFits(spare.W, hz, ""), grid.Dim)
	default:
		spare.Right(0, firstThatFits(spare.W, target, ""), grid.Dim)
	}
}

// drawName says what is measured, and returns the column after that.
func (m *model) drawName(a grid.Area, headerWidth int) (x int) {
	s := &m.state
	roomy := 70
	if s.Ring != nil {
		roomy += len("  tracing, 10 kept")
	}
	if headerWidth >= roomy || !s.Following {
		x = a.Text(0, 0, "frametop", grid.Title) + 2
	}
	if s.Following {
		x = a.Text(x, 0, sample.Title(maybe.Value(s.Summary.Layer.Name)), grid.Bold)
	}
	if s.Pinned {
		x = a.Text(x+1, 0, "(your choice)", grid.Dim)
	}
	if label := s.Summary.Label; label != nil {
		x = a.Text(x+2, 0, *label, grid.Dim)
	}
	return x
}

// describeTarget is empty until there are frames to assume a target from.
func (m *model) describeTarget() string {
	sum := &m.state.Summary
	switch {
	case !sum.TargetIsAssumed():
		return fmt.Sprintf("target %.4g FPS", sum.VerdictTarget())
	case sum.HasFrames():
		return fmt.Sprintf("assumed target %.0f", sum.VerdictTarget())
	}
	return ""
}

// drawTabs brackets the open tab, so that it shows without colour. It returns the column after the last.
func (m *model) drawTabs(a grid.Area) (x int) {
	for t := range numTabs {
		name := t.String()
		if a.W >= 100 {
			name = fmt.Sprintf("%d %s", t+1, name)
		}
		if t == m.tab {
			x = a.Text(x, 0, "["+name+"]", grid.Title)
		} else {
			x = a.Text(x, 0, " "+name+" ", grid.Dim)
		}
	}
	return x
}

func (m *model) status() (string, grid.Style) {
	s := &m.state
	now := words.Clock(s.Timeline.End)
	exit := m.exitBehindSilence()
	excuse := s.ExcusedSilence()
	switch p := s.Replay; {
	case !s.Started:
		return "○ waiting", grid.Dim
	case s.Still:
		return "■ file " + now, grid.Accent
	case m.held:
		return "■ held " + now, grid.Accent
	case p != nil:
		word := fmt.Sprintf("► replay %g×", p.Speed)
		if p.At >= p.Length {
			word = "■ replay ended"
		} else if p.Paused {
			word = "■ replay paused"
		}
		return fmt.Sprintf("%s %s/%s", word, words.Clock(p.At), words.Clock(p.Length)), grid.Accent
	case s.Trouble != nil:
		return "○ reconnecting " + now, grid.Red
	case exit != nil:
		return fmt.Sprintf("✕ %s at %s", exit.Reason, words.At(exit.AtS)), grid.Red
	case excuse != nil:
		return "○ " + excuse.Kind.Doing() + " " + now, grid.Accent
	case s.Silence > 0:
		return fmt.Sprintf("○ no frames for %.0f s", s.Silence.Seconds()), grid.Red
	case s.Warmup > 0:
		return "○ warm-up " + words.Clock(s.Warmup), grid.Yellow
	}
	return "● live " + now, grid.Good
}

// ringStatus says whether the flight recorder runs, and how many hitches it has kept. It is empty for a run without one.
func (m *model) ringStatus() (string, grid.Style) {
	s := &m.state
	if s.Ring == nil || !s.Started {
		return "", grid.Dim
	}
	kept := s.Timeline.KeptHitches()
	if !s.Ring.Running {
		return fmt.Sprintf("not tracing, %d kept", kept), grid.Yellow
	}
	return fmt.Sprintf("tracing, %d kept", kept), grid.Accent
}

// exitBehindSilence returns the game's latest exit if that explains why there are no frames, and otherwise nil.
func (m *model) exitBehindSilence() *summary.Exit {
	// The last frames can be counted this long after the exit.
	const lag = 2 * time.Second
	s := &m.state
	if s.Silence <= 0 || len(s.Summary.Exits) == 0 {
		return nil
	}
	latest := &s.Summary.Exits[len(s.Summary.Exits)-1]
	silentSince := s.Timeline.End - s.Silence
	if latest.Reason == "" || units.FromSeconds(latest.AtS) <= silentSince-lag {
		return nil
	}
	return latest
}

// temperature has the colour of the thermal status, which it names where there is room.
func temperature(r *series.Store, at time.Duration, width int) (string, grid.Style) {
	text := ""
	if skin := r.Track(series.SkinC).At(at); skin != nil {
		text = fmt.Sprintf("skin %.0f°C", *skin)
	} else if battery := r.Track(series.BatteryC).At(at); battery != nil {
		text = fmt.Sprintf("battery %.0f°C", *battery)
	}
	status := int(maybe.Value(r.Track(series.ThermalStatus).At(at)))
	if status == 0 {
		return text, grid.Dim
	}
	if width >= 100 || text == "" {
		text = plain.Join(text, summary.ThermalName(status)+" heat")
	}
	return text, grid.Band(plot.HeatBand(status))
}
