package stitch

import (
	"fmt"
	"slices"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/internal/refresh"
	"frametop/stats/sample"
)

// JoinSaved joins the replies of a saved --latency file, on a clock that starts with its first frame.
func JoinSaved(tables []dumpsys.Latency) (out []sample.Presents, end time.Duration) {
	var t track
	var periods refresh.Periods
	var zero time.Duration
	for i, table := range tables {
		times := settled(table.Presents)
		if i == len(tables)-1 {
			times = presented(table.Presents)
		}
		if zero == 0 && len(times) > 0 {
			zero = times[0]
		}
		out = append(out, t.extend("", times, periods.Observe(table.Period), zero)...)
	}
	return out, t.last - zero
}

// CheckSaved refuses replies that cannot be those of one layer, read one after another in one boot of the phone.
// JoinSaved would drop or mix their frames.
func CheckSaved(tables []dumpsys.Latency) error {
	const keepApart = "keep each layer and each boot of the phone in a file of its own"
	var previous []time.Duration
	for _, table := range tables {
		times := presented(table.Presents)
		switch {
		case table.Backwards > 0:
			return fmt.Errorf("line %d: the times go backwards here; %s", table.Backwards, keepApart)
		case len(times) == 0:
			continue
		case len(previous) > 0 && times[len(times)-1] < previous[len(previous)-1]:
			return fmt.Errorf("line %d: this table is older than the one above it, as after a reboot; %s", table.Line, keepApart)
		case len(previous) > 0 && max(unmatched(times, previous), unmatched(previous, times)) > UnsettledRows:
			return fmt.Errorf("line %d: this table has other frames than the one above it for the same time; %s", table.Line, keepApart)
		}
		previous = times
	}
	return nil
}

// unmatched counts the times that others lack, within the span of others.
func unmatched(times, others []time.Duration) (n int) {
	for _, t := range times {
		if i, found := slices.BinarySearch(others, t); !found && i > 0 && i < len(others) {
			n++
		}
	}
	return n
}
