package device

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/link"
	"frametop/stats/frames"
	"frametop/stats/sample"
)

var errCutShort = errors.New("the phone's timestats dump was cut short")

func timestatsCommand(flags ...string) link.Command {
	return link.Dumpsys(append([]string{"SurfaceFlinger", "--timestats"}, flags...)...)
}

// timestatsReader keeps the phone's timestats going, and returns what is new in each dump.
type timestatsReader struct {
	conn      *link.Conn
	warnings  *warningQueue
	keepStats bool
	sdk       int // 0 until it is known

	diff      differ
	enabled   bool           // timestats has been enabled through the current shell
	counted   map[string]int // frames by surface, since the last baseline
	poolFull  bool           // the phone holds all the layer blocks that it can, and ignores new layers
	nextClear time.Duration  // when a full pool may be cleared again

	startedAt time.Duration   // when counting last began
	hasDrawn  map[string]bool // the surfaces that have drawn since
}

// growth is what one dump adds.
type growth struct {
	blocks  []ratedCounts
	display sample.Counters
	// newBaseline says that the counters are not the ones that were being followed, as after a reboot. The dump then adds nothing.
	newBaseline bool
}

// read returns what is new since the last call.
// It undoes another tool's -disable with every poll: the phone runs its flags in the order
// dump, clear, enable, and enabling what is on does nothing.
func (t *timestatsReader) read(ctx context.Context) (g growth, err error) {
	resuming := !t.enabled
	asked := t.conn.Now()
	clearing := !t.keepStats && (resuming || t.poolFull && asked >= t.nextClear)
	flags := []string{"-dump", "-enable"}
	switch {
	case clearing && t.counted == nil:
		flags = []string{"-clear", "-enable"}
	case clearing:
		flags = []string{"-dump", "-clear", "-enable"}
	}
	dump, err := t.dump(ctx, flags)
	if err != nil {
		return g, err
	}

	g.newBaseline = resuming && (t.diff.start == 0 || dump.Start != t.diff.start)
	if g.newBaseline {
		t.diff = differ{}
		t.counted = map[string]int{}
		t.diff.next(dump)
	} else {
		g.blocks, g.display = t.follow(dump)
	}
	t.enabled = true
	t.poolFull = dump.PoolUse >= dumpsys.PoolSize
	if resuming && (clearing || g.newBaseline) {
		t.startedAt = asked
		t.hasDrawn = map[string]bool{}
	}
	switch {
	case clearing:
		if t.poolFull && !resuming {
			t.warnings.add("The phone's pool of 200 layer blocks filled up and was cleared; each layer lost one interval.")
			t.nextClear = t.conn.Now() + 5*time.Second
		}
		t.diff = differ{}
		t.poolFull = false
	case t.poolFull && t.keepStats:
		t.warnings.addOnce("The phone's pool of 200 layer blocks is full, so it ignores new layers; --keep-stats forbids clearing it.")
	}
	return g, nil
}

func (t *timestatsReader) follow(dump *dumpsys.Timestats) ([]ratedCounts, sample.Counters) {
	hadStarted := t.diff.start != 0
	grown, display, what := t.diff.next(dump)
	stopped := hadStarted && dump.Start == 0
	switch {
	case what == cleared:
		t.warnings.add("Something else cleared timestats; up to one poll of frames was lost.")
	case what == disabled || stopped:
		t.warnings.add("Something else disabled timestats; it was enabled again, and up to one poll of frames was lost.")
	}
	if stopped {
		t.diff.start = 0 // The warning above covers the new statsStart, so the next poll must not warn again.
	}
	t.dropStale(grown)
	for i := range grown {
		t.counted[grown[i].Surface] += grown[i].Intervals.Total()
	}
	return grown, display
}

// dropStale removes a surface's first interval if it began before counting did. The phone keeps each layer's
// last present time while timestats is off, and Android 9 keeps it through a clear too.
func (t *timestatsReader) dropStale(grown []ratedCounts) {
	const slack = 50 * time.Millisecond
	atLeast := map[string]time.Duration{}
	open := map[string]bool{}
	for i := range grown {
		if g := &grown[i]; !t.hasDrawn[g.Surface] {
			for b, n := range &g.Intervals {
				shortest, _ := frames.Bucket(b).Range()
				atLeast[g.Surface] += time.Duration(n) * shortest
			}
			open[g.Surface] = open[g.Surface] || g.Intervals[frames.OpenBucket] > 0
		}
	}
	for surface, sum := range atLeast {
		t.hasDrawn[surface] = sum > 0
		longerThanRun := sum > t.conn.Now()-t.startedAt+slack
		// The open bucket hides how far back an interval reaches.
		mayPredateClear := open[surface] && t.sdk == link.OldestSDK
		if longerThanRun || mayPredateClear {
			dropLongest(grown, surface)
		}
	}
}

func (t *timestatsReader) dump(ctx context.Context, flags []string) (*dumpsys.Timestats, error) {
	cmd := timestatsCommand(flags...)
	reply, err := t.conn.Run(ctx, cmd)
	if err != nil {
		return nil, err
	}
	// dumpsys complains at the start or the end of its output. In between, a layer's name could say the same.
	out := reply.Output
	text := bytes.TrimSpace(out)
	ends := link.Reply{Output: firstAndLastLine(text), Status: reply.Status}
	if err := ends.Err(cmd); err != nil {
		return nil, err
	}
	dump, err := dumpsys.ParseTimestatsReply(out)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", errCutShort, err)
	case len(out) > 0 && !bytes.HasSuffix(out, []byte("\n")):
		// A dump that is cut between lines only lacks blocks, which the differ makes up for.
		return nil, errCutShort
	case len(text) > 0 && dump.Start == 0 && slices.Contains(flags, "-dump"):
		return nil, fmt.Errorf("the phone answered %.80q, which is not a timestats dump", out)
	}
	return dump, nil
}

func firstAndLastLine(text []byte) []byte {
	first, _, hasMore := bytes.Cut(text, []byte("\n"))
	if !hasMore {
		return text
	}
	return slices.Concat(first, text[bytes.LastIndexByte(text, '\n'):])
}
