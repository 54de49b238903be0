package session

import (
	"testing"
	"time"

	"frametop/stats/sample"
)

func TestAFullAlbumKeepsEveryTimeAndPicturesOfTheWholeRun(t *testing.T) {
	var a pictureStore
	var earlier []sample.Picture
	for n := range 40 {
		if a.add(sample.Picture{From: time.Duration(n), JPEG: make([]byte, 1<<20)}); n == 11 { // just before the first are dropped
			earlier = a.all
		}
	}
	kept := 0
	for _, p := range a.all {
		kept += len(p.JPEG) >> 20
	}
	if len(a.all) != 40 || kept > 12 || kept < 6 || a.all[0].JPEG == nil || earlier[1].JPEG == nil {
		t.Errorf("%d times and %d pictures", len(a.all), kept)
	}
}
