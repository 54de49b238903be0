package cli

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"frametop/stats/compare"
	"frametop/ui/internal/bench"
	"frametop/ui/plain"
)

// board shows a benchmark's progress: on a terminal a row for each phone, below the runs that have ended. Elsewhere it is a log.
type board struct {
	env      *Env
	options  compare.Options
	duration time.Duration

	mu    sync.Mutex
	rows  []string
	drawn int // rows that are on the screen
}

func (b *board) show(phone int, p bench.Progress) {
	b.mu.Lock()
	defer b.mu.Unlock()
	width := b.env.progressWidth()
	row := plain.Join(p.Phone, p.Run, p.Stage)
	switch {
	case p.Result != nil:
		row = plain.Join(row, b.outcome(p))
	case p.State != nil && width > 0:
		row = plain.Join(p.Phone, p.Run, cmp.Or(p.State.TroubleLine(), progress(p.State, b.duration)))
	}
	for len(b.rows) <= phone {
		b.rows = append(b.rows, "")
	}
	if b.rows[phone] == row {
		return
	}
	b.rows[phone] = row
	if width == 0 {
		b.env.status(row)
		return
	}
	text := b.erased()
	if p.Result != nil {
		text += plain.Safe(row) + "\n"
		b.rows[phone] = ""
	}
	for _, row := range b.rows {
		if row != "" {
			text += ansi.Truncate(plain.Safe(row), width-1, "…") + "\n"
			b.drawn++
		}
	}
	_, _ = fmt.Fprint(b.env.Stderr, text)
}

func (b *board) outcome(p bench.Progress) string {
	if why := b.options.Spoiled(p.Result); why != "" {
		return "spoiled: " + why
	}
	m, _ := p.Result.Best()
	return plain.Join(fmt.Sprintf("%.1f FPS", m.AvgFPS), strings.Trim(fmt.Sprint(p.Result.Diagnosis), "[]"))
}

// erased returns what takes the rows off the screen.
func (b *board) erased() (text string) {
	if b.drawn > 0 {
		// Line by line: tmux takes an erasure from the top of the screen for a clear, and keeps each in its history.
		text = "\r" + strings.Repeat(ansi.CursorUp(1)+ansi.EraseEntireLine, b.drawn)
		b.drawn = 0
	}
	return text
}

func (b *board) clear() { _, _ = fmt.Fprint(b.env.Stderr, b.erased()) }
