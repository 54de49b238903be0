package trace

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/threads"
)

// Which of the app's threads make its frames. It needs the schedule.

// findFrameMakers returns the main thread and the render thread, as far as there are any.
func (a *analysis) findFrameMakers(hitches []hitch) []int32 {
	// The hitches are a trace's one sure change of the frame rate. They show which threads are as busy whatever the frames do.
	// The calm time comes again at the end, since the roles are chosen from the last interval.
	calm, inHitches := a.threadsAtEachRate(hitches)
	var finder threads.Finder
	for _, interval := range []threads.Interval{calm, inHitches, calm} {
		finder.Observe(interval)
	}
	main, render := finder.Roles().Main, finder.Roles().Render

	// An app that has frames of its own in the trace uses the UI toolkit, which builds them on the first thread.
	if a.layer.ownFrames && !a.isEngineThread(main) {
		main = a.pids[0]
		render = a.toolkitRender()
	}
	return coll.Without([]int32{main, render}, func(id int32) bool { return id == 0 })
}

// threadsAtEachRate says what the app's threads did outside the hitches, and in them.
func (a *analysis) threadsAtEachRate(hitches []hitch) (calm, inHitches threads.Interval) {
	var hitchTime time.Duration
	for _, h := range hitches {
		hitchTime += h.length()
	}
	calmTime := max(a.schedule.now-a.schedule.began-hitchTime, time.Millisecond)
	pace := coll.MedianInPlace(coll.Map(hitches, func(h hitch) time.Duration { return h.pace }))
	// The pace stands in for the display, which says that the calm frames were as fast as they could be.
	calm = threads.Interval{FPS: 1 / pace.Seconds(), Hz: 1 / pace.Seconds()}
	inHitches = threads.Interval{FPS: max(float64(len(hitches))/hitchTime.Seconds(), threads.FewestFPS)}

	for _, id := range slices.Sorted(maps.Keys(a.schedule.threads)) {
		if !a.isOfApp(id) {
			continue
		}
		var ranInHitches time.Duration
		for _, h := range hitches {
			ranInHitches += a.schedule.timeIn(id, h.onScreen).running
		}
		use := threads.Use{TID: id, Hint: a.hintOf(id), Speed: 1, Limit: 1}
		use.Share = min(ranInHitches.Seconds()/hitchTime.Seconds(), 1)
		inHitches.Threads = append(inHitches.Threads, use)

		use.Share = min((a.schedule.ran[id]-ranInHitches).Seconds()/calmTime.Seconds(), 1)
		use.WakingsPerS = calm.FPS * float64(a.schedule.turns[id].count) / float64(len(a.layer.presented))
		if use.Share > 0 {
			calm.Threads = append(calm.Threads, use)
		}
	}
	return calm, inHitches
}

func (a *analysis) hintOf(id int32) engine.Hint {
	if slices.Contains(a.pids, id) {
		return engine.HintOf(engine.NameOfFirstThread(a.Threads[id]))
	}
	return engine.HintOf(a.Threads[id])
}

// toolkitRender is 0 if the app has no render thread. A GPU driver's workers inherit the name of that thread,
// so it takes the oldest of those whose slices show that they make frames, or else the oldest of all.
func (a *analysis) toolkitRender() int32 {
	isAnother := func(id int32) bool { return !a.isOfApp(id) || !a.hintOf(id).Renders }
	ids := coll.Without(slices.Sorted(maps.Keys(a.schedule.threads)), isAnother)
	for _, id := range ids {
		if slices.ContainsFunc(a.slices, func(t *SliceTree) bool { return t.hasFrameSlice(id) }) {
			return id
		}
	}
	return cmp.Or(ids...)
}
