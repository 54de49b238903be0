package layer_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"frametop/stats/sample"
	"frametop/stats/summary"
)

func TestFollowsTheGameFromItsSplashScreen(t *testing.T) {
	r := newRun(t)
	r.draw(2*time.Second, statusBar)
	if choice := r.Choice(); choice != nil {
		t.Fatalf("follows the system's %s", choice.Name)
	}
	r.draw(2*time.Second, splash, statusBar)
	r.wantFollowed(splash, 120)
	r.draw(pollInterval, splash, game, statusBar)
	r.wantFollowed(game, 30)
	equal(t, "handover", r.Choice().Handover, nil)
}

func TestASurfaceViewTakesOverFromAWindowOnceItDrawsSteadily(t *testing.T) {
	r := newRun(t)
	r.draw(10*time.Second, window)
	r.draw(time.Second, window, game)
	r.wantFollowed(window, 660)
	r.wantWatched(window, game)
	r.draw(pollInterval, window, game)
	r.wantFollowed(game, 90)
}

func TestAPauseMenuDoesNotTakeOver(t *testing.T) {
	r := newRun(t)
	r.draw(20*time.Second, game)
	for i := range 5 {
		r.draw(3500*ms, window, statusBar)
		r.wantFollowed(game, 1200+30*i)
		r.draw(pollInterval, game)
	}
	r.draw(time.Second, window)
	r.wantWatched(window)
}

func TestMovesToAWindowThatOutdrawsAnIntroVideo(t *testing.T) {
	r := newRun(t)
	r.draw(2*time.Second, game)
	r.draw(2500*ms, window)
	r.wantFollowed(game, 120)
	r.draw(1500*ms, window)
	r.wantFollowed(window, 240)
	r.poll(block(window, buckets{16: 30}), block(game, buckets{16: 1}))
	r.wantFollowed(window, 270)
}

func TestAnEqualTakesOverWithTwiceTheFrames(t *testing.T) {
	r := newRun(t)
	r.draw(time.Second, video)
	for range 6 {
		r.poll(block(video, buckets{100: 5}), block(game, buckets{16: 30}))
	}
	r.wantFollowed(video, 90)
	r.poll(block(video, buckets{100: 5}), block(game, buckets{16: 30}))
	r.wantFollowed(game, 210)
}

func TestAnotherAppTakesOverAfterTenSecondsAndThatIsSaid(t *testing.T) {
	r := newRun(t)
	r.draw(30*time.Second, game)
	r.draw(10*time.Second, video)
	r.wantFollowed(game, 1800)
	wantCaveat(r, summary.Warning{Kind: summary.Outlasted, At: 30 * time.Second, Layer: game, Other: video})

	r.draw(pollInterval, video)
	r.wantFollowed(video, 630)
	equal(t, "handover", *r.Choice().Handover, summary.Handover{AtS: 40.5, From: game, OtherApp: true})
	wantCaveat(r, summary.Warning{Kind: summary.HandedOver, At: 40500 * ms, Layer: game, Other: video})
}

func wantCaveat(r *run, want summary.Warning) {
	r.t.Helper()
	if got := r.Caveats(); len(got) != 1 || got[0].String() != want.String() {
		r.t.Errorf("caveats %q, want %q", got, want)
	}
}

func TestOnlyAWarmUpRemembersAGameThatGaveWay(t *testing.T) {
	for _, warmup := range []bool{true, false} {
		r := newRun(t)
		r.draw(time.Second, game)
		r.draw(5*time.Second, video)
		r.reset(warmup)
		r.draw(time.Second, video)
		r.wantFollowed(video, 60)
		equal(t, "has a handover", r.Choice().Handover != nil, warmup)
	}
}

func TestUsersChoiceSticksAndHasItsHistory(t *testing.T) {
	r := newRun(t)
	r.draw(3*time.Second, game, statusBar)
	r.Pin(statusBar)
	r.draw(10*time.Second, game)
	r.wantFollowed(statusBar, 180)
	r.wantWatched(statusBar, game)
	r.Pin("")
	r.draw(pollInterval, game)
	r.wantFollowed(game, 810)
}

func TestAFilterOverridesTheLikeliestLayer(t *testing.T) {
	for want, filter := range map[string]sample.Filter{statusBar: {Layer: "statusbar"}, window: {Package: "org.kite"}} {
		r := newRunWith(t, sample.Options{Source: sample.FromPhone, Filter: filter})
		r.draw(time.Second, video, window, statusBar)
		r.wantFollowed(want, 60)
	}
}

func TestRecreatedSurface(t *testing.T) {
	t.Run("after a break", func(t *testing.T) {
		r := newRun(t)
		r.draw(2*time.Second, game)
		r.draw(1500 * ms)
		r.draw(pollInterval, recreated)
		r.wantFollowed(recreated, 150)
	})
	t.Run("within one poll", func(t *testing.T) {
		r := newRun(t)
		r.draw(2*time.Second, game)
		r.draw(pollInterval, game, recreated)
		r.wantWatched(game, recreated)
		r.draw(pollInterval, recreated)
		r.wantFollowed(recreated, 210)
	})
	t.Run("with a second of overlap", func(t *testing.T) {
		r := newRun(t)
		r.draw(2*time.Second, game)
		r.draw(time.Second, game, recreated)
		r.draw(pollInterval, recreated)
		r.wantFollowed(recreated, 270)
	})
	t.Run("two at once", func(t *testing.T) {
		r := newRun(t)
		r.draw(time.Second, game)
		r.draw(2*time.Second, game, recreated)
		r.draw(time.Second, recreated)
		r.wantFollowed(game, 180)
		r.draw(pollInterval, recreated, "SurfaceView[org.kite/org.kite.Main](BLAST)#12")
		equal(t, "frames once a third has replaced the first", r.figures().Timestats.Frames, 210)
	})
	t.Run("the old one resumes", func(t *testing.T) {
		r := newRun(t)
		r.draw(2*time.Second, game)
		r.draw(time.Second, recreated)
		r.draw(pollInterval, game, recreated)
		r.wantFollowed(game, 150)
	})
}

func TestLongChainOfSurfacesIsOneLayer(t *testing.T) {
	r := newRun(t)
	for i := range 100 {
		r.draw(3*pollInterval, fmt.Sprintf("SurfaceView[a.b/c](BLAST)#%d", i))
	}
	r.wantFollowed("SurfaceView[a.b/c](BLAST)#99", 9000)
	equal(t, "layers", len(r.List(r.now)), 1)
	equal(t, "surfaces", len(r.Choice().Surfaces), 100)
}

func TestASurfaceThatNamesNoAppGetsItFromItsUID(t *testing.T) {
	const uid = 10_123
	r := newRun(t)
	b := block(ownerless, buckets{16: 30})
	b.UID = uid
	r.poll(b)
	if got := r.Watch().UnknownUIDs; !slices.Equal(got, []int{uid}) {
		t.Errorf("asks about the uids %v", got)
	}
	r.Add(&sample.Sample{Owners: []sample.Owner{{UID: uid, Package: "org.kite"}}}, r.now)
	equal(t, "package", r.Choice().Package, "org.kite")
	equal(t, "unknown uids", len(r.Watch().UnknownUIDs), 0)
}

func TestWarnsOfASurfaceViewWithoutAnAppThatOutdrawsTheWindow(t *testing.T) {
	r := newRunWith(t, sample.Options{Source: sample.FromPhone, Filter: sample.Filter{Package: "org.kite"}})
	r.poll(block(window, buckets{100: 5}), block(ownerless, buckets{16: 30}))
	wantCaveat(r, summary.Warning{Kind: summary.Outdrawn, Other: ownerless})
}
