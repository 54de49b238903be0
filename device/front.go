package device

import (
	"context"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/internal/retry"
	"frametop/device/link"
	"frametop/stats/sample"
)

// frontReader asks which activity is in front. That dump is heavy for the phone, so the session says when it is needed.
type frontReader struct {
	retry    retry.Backoff // after a reply that was of no use
	answered bool          // the phone has named an activity
}

func (f *frontReader) isDue(req backgroundRequest) bool {
	return req.watch.FrontWanted && req.at >= f.retry.Next
}

// read also reports that it has learned nothing, since the previous answer may no longer hold.
func (f *frontReader) read(ctx context.Context, conn *link.Conn, into *sample.Sample) error {
	cmd := link.Dumpsys("activity", "activities")
	cmd.LinesWith = dumpsys.ResumedWord
	asked := conn.Now()
	out, err := conn.RunOptional(ctx, cmd)
	replied := conn.Now()
	resumed := dumpsys.ParseResumed(out)

	f.answered = f.answered || len(resumed) > 0
	// A quick reply without an activity is no fault of a phone that has named one before: its screen may be off.
	const slowReply = time.Second
	failed := len(resumed) == 0 && (!f.answered || replied-asked > slowReply)
	if failed {
		f.retry.Due(replied, time.Second)
	} else {
		f.retry = retry.Backoff{}
	}

	front := sample.Event{Kind: sample.EventFront, Since: ((asked + replied) / 2).Truncate(time.Microsecond)}
	if len(resumed) == 0 {
		into.Events = append(into.Events, front)
		return err
	}
	front.Text = string(resumed[0])
	into.Events = append(into.Events, front)
	for _, other := range resumed[1:] {
		into.Events = append(into.Events, sample.Event{Kind: sample.EventBeside, Text: string(other)})
	}
	return nil
}
