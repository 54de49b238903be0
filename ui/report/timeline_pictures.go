package report

import (
	"slices"

	"frametop/stats/sample"
)

// pagePicture is a picture of the screen. It may stand for the moments after From, up to and including To.
type pagePicture struct {
	At   float64 `json:"at"`
	From float64 `json:"from"`
	To   float64 `json:"to"`
	JPEG []byte  `json:"jpeg"`
}

const (
	// pictureLastsS is how long a picture counts as recent.
	pictureLastsS = 5
	// pictureLagS is how long after a moment its picture may be taken, since that of a hitch can only follow it.
	pictureLagS = 2
)

// addPictures lets each picture stand only for moments that are close to it and of its scene. It needs addEvents to have run.
func (d *timelineData) addPictures(pictures []sample.Picture) {
	changes := d.sceneChanges()
	for _, p := range pictures {
		at := p.From.Seconds()
		if p.JPEG == nil || at < d.Start || at > d.Length {
			continue
		}
		shown := pagePicture{At: at, From: at - pictureLagS, To: at + pictureLastsS, JPEG: p.JPEG}
		for _, change := range changes {
			if change <= at {
				shown.From = max(shown.From, change)
			} else {
				shown.To = min(shown.To, change)
			}
		}
		d.Pictures = append(d.Pictures, shown)
	}
}

// sceneChanges are the times at which a scene, a load or a time away began or ended, or the game crashed.
func (d *timelineData) sceneChanges() (times []float64) {
	for _, n := range slices.Concat(d.Marks, d.LeftOut) {
		if n.To > n.From { // a mark of no length is a change of the refresh rate
			times = append(times, n.From, n.To)
		}
	}
	for _, crash := range d.Crashes {
		times = append(times, crash.From)
	}
	return times
}
