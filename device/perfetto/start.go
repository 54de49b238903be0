package perfetto

import "time"

// startMark names the trigger packet which says when frametop's own run began.
const startMark = "frametop: the run starts"

// packageMark, followed by a package, names the trigger packet which says whose trace it is.
const packageMark = "frametop: the app is "

// StartMark is a packet to append to a trace, so that a later report counts time as the run beside it did.
// The time is on the monotonic clock.
//
//nolint:gosec // the time is not negative
func StartMark(at time.Duration) []byte {
	packet := putNumber(nil, packetTime, uint64(at))
	packet = putNumber(packet, packetClockID, uint64(monotonic))
	return mark(packet, startMark)
}

// PackageMark is a packet to append to a trace, so that a later report knows which app it was taken of.
func PackageMark(pkg string) []byte { return mark(nil, packageMark+pkg) }

// mark completes a packet with a trigger of that name.
func mark(packet []byte, name string) []byte {
	const servicesSequence = 1
	packet = putNumber(packet, packetSequence, servicesSequence)
	packet = putBytes(packet, packetTrigger, putBytes(nil, triggerName, []byte(name)))
	return putBytes(nil, packetOfTrace, packet)
}
