package perfetto

import "time"

// startMark names the trigger packet which says when frametop's own run began.
const startMark = "frametop: the run starts"

// StartMark is a packet to append to a trace, so that a later report counts time as the run beside it did.
// The time is on the monotonic clock.
//
//nolint:gosec // the time is not negative
func StartMark(at time.Duration) []byte {
	const servicesSequence = 1
	packet := putNumber(nil, packetTime, uint64(at))
	packet = putNumber(packet, packetClockID, uint64(monotonic))
	packet = putNumber(packet, packetSequence, servicesSequence)
	packet = putBytes(packet, packetTrigger, putBytes(nil, triggerName, []byte(startMark)))
	return putBytes(nil, packetOfTrace, packet)
}
