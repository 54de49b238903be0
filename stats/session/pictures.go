package session

import (
	"slices"

	"frametop/stats/sample"
)

// album keeps the time of every capture, and as many of their pictures as fit. The recording has them all.
type album struct {
	all   []sample.Picture // timelines share it, so it is replaced to change it
	bytes int
}

func (a *album) add(p sample.Picture) {
	const mostBytes = 12 << 20
	a.all, a.bytes = append(a.all, p), a.bytes+len(p.JPEG)
	if a.bytes <= mostBytes {
		return
	}
	a.all = slices.Clone(a.all)
	for i, drop := 0, false; i < len(a.all); i++ {
		if size := len(a.all[i].JPEG); size > 0 {
			if drop {
				a.all[i].JPEG, a.bytes = nil, a.bytes-size
			}
			drop = !drop
		}
	}
}
