package perfetto

import (
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// startMark names the trigger packet which says when frametop's own run began.
const startMark = "frametop: the run starts"

// StartMark is a packet to append to a trace, so that a later report counts time as the run beside it did. The time is on the monotonic clock.
//
//nolint:gosec // the time is not negative
func StartMark(at time.Duration) []byte {
	number := func(out []byte, field protowire.Number, v uint64) []byte {
		return protowire.AppendVarint(protowire.AppendTag(out, field, protowire.VarintType), v)
	}
	nest := func(out []byte, field protowire.Number, inner []byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(out, field, protowire.BytesType), inner)
	}
	const tracePacket, servicesSequence = 1, 1
	packet := number(number(number(nil, packetTime, uint64(at)), packetClockID, uint64(monotonic)), packetSequence, servicesSequence)
	return nest(nil, tracePacket, nest(packet, packetTrigger, nest(nil, triggerName, []byte(startMark))))
}
