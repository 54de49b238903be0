package report

import (
	"time"

	"frametop/ui/plot"
)

// This file works out how the frames were in each square of a map.

// longestVisit cuts a long time in one square into several visits, so that its good part cannot hide its slow part.
const longestVisit = 5 * time.Second

// visit is an unbroken time in one square.
type visit struct {
	square
	from, to time.Duration
	times    shadeTimes
}

func (g grid) visits(stays []stay) (out []visit) {
	for i := range stays {
		s := &stays[i]
		if !g.holds(s.point) {
			continue
		}
		in := g.squareOf(s.point)
		if len(out) == 0 || !out[len(out)-1].goesOnWith(in, s) {
			out = append(out, visit{square: in, from: s.from})
		}
		last := &out[len(out)-1]
		last.to = s.to
		last.times.add(&s.times)
	}
	return out
}

func (v *visit) goesOnWith(in square, s *stay) bool {
	return v.square == in && isUnbroken(v.to, s.from) && s.to-v.from <= longestVisit
}

// hasSlowFrames is false for a lone slow frame, which in an hour would mark every square that is crossed quickly.
func (v *visit) hasSlowFrames() bool {
	var slow shadeTime
	for _, t := range v.times[1:] {
		slow.add(t)
	}
	return slow.total > slow.longest
}

// playedSquare is all the play in one square.
type playedSquare struct {
	square
	times      shadeTimes
	worstVisit shadeTimes // empty if no visit had slow frames
}

// played returns the squares in the order of their first visits.
func (g grid) played(stays []stay) (out []*playedSquare) {
	bySquare := map[square]*playedSquare{}
	for _, v := range g.visits(stays) {
		p := bySquare[v.square]
		if p == nil {
			p = &playedSquare{square: v.square}
			bySquare[v.square] = p
			out = append(out, p)
		}
		p.times.add(&v.times)
		if v.hasSlowFrames() && v.times.isWorseThan(&p.worstVisit) {
			p.worstVisit = v.times
		}
	}
	return out
}

// worst returns the shade of the worst visit, and the time of a frame in that shade.
// It returns those of the whole square if no visit was slow, or if the whole is slower still.
func (p *playedSquare) worst() (plot.Shade, timeRange) {
	if rank := p.worstVisit.slowestRank(); rank > 0 && rank >= p.times.slowestRank() {
		return p.worstVisit.slowest()
	}
	return p.times.slowest()
}
