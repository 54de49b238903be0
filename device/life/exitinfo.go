package life

import (
	"bytes"
	"context"
	"slices"
	"time"

	"frametop/device/link"
)

// zoneKeepsFor is how long a reading of the phone's time zone serves.
const zoneKeepsFor = time.Minute

// exitInfoState is how far Android's list of exits has been read.
type exitInfoState struct {
	askedAt   time.Duration
	repliedAt time.Duration // when the last question that got a reply was asked
	listedAt  time.Duration // likewise, for a reply with a list that could be placed in the run

	// The list has the phone's local times.
	zoneKnown   bool
	zoneEast    time.Duration
	zoneAskedAt time.Duration
}

// exitInfoIsDue holds while an exit lacks its reason. It also holds when the layer stops and at the end, since some phones log nothing.
func (w *Watcher) exitInfoIsDue() bool {
	switch {
	case w.game.Package == "":
		return false
	case w.end.asksAgain(w.exitInfo.askedAt):
		return true
	case !w.opts.FollowLog && !w.end.reached, w.now() < w.exitInfo.askedAt+askAgainAfter:
		return false
	}
	justBroke := !w.end.reached && w.exitInfo.askedAt < w.drawing.brokeAt+reportWait && w.drawing.brokeAt != longAgo
	return justBroke || slices.ContainsFunc(w.unreported(), func(t *trackedExit) bool { return t.reason == "" && !w.isReady(t) })
}

func (w *Watcher) zoneIsDue() bool {
	return w.now() > w.exitInfo.zoneAskedAt+zoneKeepsFor && w.exitInfoIsDue()
}

func (w *Watcher) readZone(ctx context.Context) error {
	reply, err := w.runCommand(ctx, link.NewCommand("date", "+%z"))
	if err != nil {
		return err
	}
	w.exitInfo.zoneAskedAt = w.now()
	if zone, err := time.Parse("-0700", string(bytes.TrimSpace(reply.Output))); err == nil {
		_, secondsEast := zone.Zone()
		w.exitInfo.zoneEast = time.Duration(secondsEast) * time.Second
		w.exitInfo.zoneKnown = true
	}
	return nil
}

func (w *Watcher) readExitInfo(ctx context.Context) error {
	x := &w.exitInfo
	x.askedAt = w.now()
	reply, err := w.runCommand(ctx, link.Dumpsys("activity", "exit-info", w.game.Package))
	if err != nil {
		return err
	}
	x.repliedAt = x.askedAt
	listed, available := parseExitInfo(reply.Output)
	canPlace := x.zoneKnown && w.clock.known
	if available && (canPlace || len(listed) == 0) {
		x.listedAt = x.askedAt
	}
	for _, e := range slices.Backward(listed) {
		placed := w.clock.place(e.at-x.zoneEast, w.now())
		e.at = w.clock.inRun(placed.at)
		e.mayPredate = w.mayPredate(placed)
		inRun := canPlace && e.at >= w.from() && e.at <= w.now()+clockSlack
		switch seenToGo := w.endOf(e.pid); {
		case seenToGo != nil && !e.recoverable: // Its time is known, whatever the phone's clock says.
			e.at = seenToGo.goneAt
			w.addExit(e)
		case inRun:
			w.addExit(e)
		}
	}
	return nil
}
