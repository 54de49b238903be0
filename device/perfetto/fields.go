package perfetto

// The numbers of the protobuf fields that are read, by message.

// TracePacket.
const (
	packetFtrace      = 1
	packetProcessTree = 2
	packetClocks      = 6
	packetTime        = 8
	packetSequence    = 10
	packetInterned    = 12
	packetFlags       = 13
	packetConfig      = 33
	packetStats       = 35
	packetAfterLoss   = 42
	packetTrigger     = 46
	packetPackages    = 47
	packetSample      = 66
	packetDeflated    = 50
	packetClockID     = 58 // also in the defaults of a sequence
	packetDefaults    = 59
	packetService     = 69
	packetFrameEvent  = 76
	packetZstd        = 133
)

// Trigger.
const triggerName = 1

// TracingServiceEvent.
const (
	serviceTracingStarted = 2
	serviceTracingStopped = 5
)

// TraceConfig, a data source's config in it, and its triggers.
const (
	configSource      = 2
	configDurationMs  = 3
	configTriggers    = 17
	configSessionName = 22

	sourceConfig = 1
	sourceName   = 1
	sourceBuffer = 2

	triggerMode   = 1
	triggerStarts = 1 // a mode; any other ends or copies a ring
)

// TraceStats, and each buffer in it.
const (
	statsBuffer       = 1
	chunksOverwritten = 3
	chunksDiscarded   = 18
)

// PackagesList, and each package in it.
const (
	listPackage        = 1
	packageName        = 1
	packageDebuggable  = 3
	packageProfileable = 4
)

// PerfSample, and the path to its frequency in the defaults of a sequence.
const (
	samplePID    = 2
	sampleThread = 3
	sampleStack  = 4

	defaultsSample    = 12
	defaultsTimebase  = 1
	timebaseFrequency = 2

	flagStateCleared = 1 // a bit of packetFlags
)

// InternedData. Each entry has an id, and a text or the fields below.
const (
	internedFunction = 5
	internedFrame    = 6
	internedStack    = 7
	internedBuildID  = 16
	internedPathPart = 17
	internedMapping  = 19

	entryID   = 1
	entryText = 2

	stackFrame     = 2
	frameFunction  = 2
	frameMapping   = 3
	frameOffset    = 4
	mappingBuildID = 2
	mappingPath    = 7
)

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
	treeThread     = 2
	threadID       = 1
	threadName     = 2
	threadOwner    = 3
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

	// A switch of threads names the next one, either in an event or in a bundle's packed lists.
	eventSwitch   = 4
	switchName    = 5
	switchThread  = 6
	bundleCompact = 4
	compactThread = 3
	compactNames  = 5
	compactNameOf = 6

	// What the threads were doing.
	switchLeaving    = 2
	switchState      = 4
	eventFlags       = 5
	eventBlocked     = 18
	blockedThread    = 1
	blockedOnIO      = 3
	eventWaking      = 20
	wakingThread     = 2
	compactTime      = 1
	compactState     = 2
	compactWakeTime  = 7
	compactWoken     = 8
	compactWakeFlags = 12
	flagsOfInterrupt = 0x18
)

// FrameTimelineEvent, and the kinds of it that are read. The cookie matches a start with its end.
const (
	actualDisplay   = 2
	expectedSurface = 3
	actualSurface   = 4
	frameEnd        = 5
	frameCookie     = 1

	displayToken   = 2
	displayPID     = 3
	displayPresent = 4
	displayJank    = 7

	surfaceToken        = 2
	surfaceDisplayToken = 3
	surfacePID          = 4
	surfaceLayer        = 5
	surfacePresent      = 6
	surfaceJank         = 9
	surfacePrediction   = 10
	predictionExpired   = 2 // a value
)
