package perfetto

// The numbers of the protobuf fields that are read, by message.

// TracePacket.
const (
	packetFtrace      = 1
	packetProcessTree = 2
	packetClocks      = 6
	packetTime        = 8
	packetSequence    = 10
	packetDeflated    = 50
	packetClockID     = 58 // also in the defaults of a sequence
	packetDefaults    = 59
	packetService     = 69
	packetFrameEvent  = 76
	packetZstd        = 133
)

const serviceTracingStarted = 2

// ClockSnapshot, and each clock in it.
const (
	snapshotClock = 1
	clockIDField  = 1
	clockTime     = 2
)

// ProcessTree, and each process in it.
const (
	treeProcess    = 1
	processPID     = 1
	processCmdline = 3
)

// FtraceEventBundle, each event in it, and an event's print.
const (
	bundleCPU        = 1
	bundleEvent      = 2
	bundleLostEvents = 3
	// Two versions of Perfetto give the time from which the bundle's CPU has every event.
	bundleLastRead    = 9
	bundlePreviousEnd = 10

	eventTime   = 1
	eventThread = 2
	eventPrint  = 3
	printText   = 2
)

// FrameTimelineEvent, and the three kinds of it that are read. The cookie matches a start with its end.
const (
	actualDisplay = 2
	actualSurface = 4
	frameEnd      = 5
	frameCookie   = 1

	displayToken   = 2
	displayPID     = 3
	displayPresent = 4
	displayJank    = 7

	surfaceDisplayToken = 3
	surfacePID          = 4
	surfaceLayer        = 5
	surfacePresent      = 6
	surfaceJank         = 9
)
