package recording

import (
	"encoding/binary"
	"math"
	"time"

	"frametop/stats/render"
)

// The columns of a render frame, in microseconds. The stages follow.
const (
	renderAt = iota
	renderTotal
	renderDeadline
	renderPeriod
	renderTouch
	renderStages
	renderColumns = renderStages + int(render.NumStages)
)

// expected is a row's likeliest value in each column, given its stages and the row before.
func expected(stages, before []int64) (row [renderColumns]int64) {
	row[renderAt] = before[renderAt] + before[renderPeriod]
	copy(row[renderDeadline:renderStages], before[renderDeadline:])
	for _, us := range stages {
		row[renderTotal] += us
	}
	return row
}

// packRenders writes each number as a signed varint of its distance from the expected, which takes under half the room of JSON.
// Each line starts from zeros.
func packRenders(frames []render.Frame) (out []byte) {
	before := make([]int64, renderColumns)
	for _, f := range frames {
		var touch time.Duration
		if f.Touch {
			touch = time.Microsecond
		}
		row := append(micros(f.At, f.Total, f.Deadline, f.Period, touch), micros(f.Stages[:]...)...)
		for i, guess := range expected(row[renderStages:], before) {
			out = binary.AppendVarint(out, row[i]-guess)
		}
		before = row
	}
	return out
}

func (d *decoder) unpackRenders(packed []byte) (rows [][]int64) {
	for before := make([]int64, renderColumns); len(packed) > 0; before = rows[len(rows)-1] {
		row := make([]int64, renderColumns)
		for i := range row {
			v, n := binary.Varint(packed)
			if n <= 0 || len(rows) == maxOpenings {
				d.fail("the packed render frames are cut short, or over the limit of %d", maxOpenings)
				return nil
			}
			row[i] = v
			packed = packed[n:]
		}
		for i, guess := range expected(row[renderStages:], before) {
			row[i] += guess
		}
		rows = append(rows, row)
	}
	return rows
}

func (d *decoder) render(r *renderReading) *render.Reading {
	out := &render.Reading{Package: r.Package, Totals: r.Totals}
	if t := r.Totals; t != nil {
		checkRange(d, "count", &t.Rendered, 0, math.MaxInt32)
		checkRange(d, "count", t.Janky, 0, math.MaxInt32)
		for _, ms := range []*float64{t.P50Ms, t.P90Ms, t.P95Ms, t.P99Ms} {
			checkRange(d, "time", ms, 0, math.MaxInt32)
		}
	}
	for _, row := range append(r.Frames, d.unpackRenders(r.Packed)...) {
		d.within("length of a render frame", int64(len(row)), int64(renderColumns), int64(renderColumns))
		if d.err != nil {
			break
		}
		f := render.Frame{
			At:       d.time(row[renderAt], 0),
			Total:    d.time(row[renderTotal], 0),
			Deadline: d.time(row[renderDeadline], 0),
			Period:   d.time(row[renderPeriod], 0),
			Touch:    row[renderTouch] != 0,
		}
		for stage := range f.Stages {
			f.Stages[stage] = d.time(row[renderStages+stage], -1)
		}
		out.Frames = append(out.Frames, f)
	}
	return out
}
