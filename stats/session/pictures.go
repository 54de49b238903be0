package session

import (
	"slices"

	"frametop/stats/sample"
)

// pictureStore keeps the time of every capture, and as many of their pictures as fit. The recording has them all.
type pictureStore struct {
	all   []sample.Picture // timelines share it, so it is replaced to change it
	bytes int
}

// add drops every second picture when they no longer fit, so that those which are left still cover the run.
func (s *pictureStore) add(p sample.Picture) {
	const mostBytes = 12 << 20
	s.all = append(s.all, p)
	s.bytes += len(p.JPEG)
	if s.bytes <= mostBytes {
		return
	}
	s.all = slices.Clone(s.all)
	drop := false
	for i := range s.all {
		picture := &s.all[i]
		if len(picture.JPEG) == 0 {
			continue
		}
		if drop {
			s.bytes -= len(picture.JPEG)
			picture.JPEG = nil
		}
		drop = !drop
	}
}
