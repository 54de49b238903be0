package dumpsys

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"frametop/stats/frames"
	"frametop/stats/sample"
)

const timestatsTitle = "SurfaceFlinger TimeStats:"

// PoolSize is the number of blocks past which the phone ignores new layers.
const PoolSize = 200

// Timestats is the output of `dumpsys SurfaceFlinger --timestats -dump`, or an excerpt of it.
type Timestats struct {
	Start, End int // Unix seconds, or 0
	Display    sample.Counters
	Blocks     []*Block // those with frames
	PoolUse    int      // all blocks, which the phone limits
	// Short is set if a whole histogram holds fewer frames than its block states. A phone does that
	// when a present time runs backwards; in a file it is more likely to be damage.
	Short error
	// Cut is set if the text stops between histograms, so that further blocks may be missing.
	Cut error
	// Repeated is set if the text holds a block twice, as when excerpts of two dumps are joined.
	Repeated error
	// ConfigRates are the refresh rates that displayConfigStats gives any time.
	ConfigRates []float64
}

// Block is one layer's cumulative counters at one refresh rate, render rate and game mode.
// Its Period is left for the caller, who may know the true rate.
type Block struct {
	sample.Counts
	blockRates
}

type blockRates struct {
	RefreshRate, RenderRate int // rounded to multiples of 30; 0 before Android 12
}

var layerCounters = map[string]sample.Counter{
	"droppedFrames":                sample.Dropped,
	"lateAcquireFrames":            sample.LateAcquire,
	"badDesiredPresentFrames":      sample.BadDesiredPresent,
	"totalTimelineFrames":          sample.TimelineFrames,
	"jankyFrames":                  sample.TimelineJanky,
	"appUnattributedJankyFrames":   sample.BlameApp,
	"sfLongCpuJankyFrames":         sample.BlameCompositorCPU,
	"sfLongGpuJankyFrames":         sample.BlameCompositorGPU,
	"sfUnattributedJankyFrames":    sample.BlameDisplay,
	"sfSchedulingJankyFrames":      sample.BlameScheduling,
	"sfPredictionErrorJankyFrames": sample.BlamePrediction,
	"appBufferStuffingJankyFrames": sample.BlameBufferStuffing,
}

// openBlock is a block while it is read.
type openBlock struct {
	*Block
	line                        int
	total                       int // -1 if not stated
	named, sawHeading           bool
	ownHeading                  bool // intervals came under present2present
	intervals, acquire, present histogramReader
}

type timestatsParser struct {
	out     Timestats
	block   openBlock  // before the first layerName it collects an unnamed excerpt
	rates   blockRates // what precedes the next layerName
	uid     int
	reading *histogramReader
	titled  bool
	lenient bool
	byName  map[string][]*Block
	whole   bool // the display's own section was seen, so nothing unnamed is a layer's
}

// ParseTimestats reads the dumps of Android 9 to 16. An empty text is an empty dump.
func ParseTimestats(text []byte) (*Timestats, error) { return parseTimestats(text, false) }

// ParseTimestatsReply is ParseTimestats for a phone's own reply. Any app can put line breaks and the
// dump's keywords into its layer's name, so a block that makes no sense is left out, and spoils no other.
func ParseTimestatsReply(text []byte) (*Timestats, error) { return parseTimestats(text, true) }

func parseTimestats(text []byte, lenient bool) (*Timestats, error) {
	p := &timestatsParser{block: openBlock{Block: &Block{}, total: -1}, lenient: lenient}
	var last []byte
	var lastN int
	for n, line := range lines(text) {
		if err := p.line(n, line); err != nil && (!lenient || !p.block.named) {
			return nil, err
		}
		last = line
		lastN = n
	}
	if p.whole && leavesHistogramOpen(last) {
		p.out.Cut = errorAt(lastN, "the dump stops inside a histogram")
	}
	if err := p.closeBlock(); err != nil {
		return nil, err
	}
	return &p.out, nil
}

// leavesHistogramOpen reports whether a line is a histogram's heading, or lacks its last bucket.
func leavesHistogramOpen(line []byte) bool {
	lacksLastBucket := isBucketLine(line) && !bytes.Contains(line, []byte("1000ms="))
	return lacksLastBucket || bytes.HasSuffix(line, []byte(histogramHeading))
}

func (p *timestatsParser) line(n int, line []byte) error {
	if isBucketLine(line) {
		if !p.block.sawHeading { // a histogram pasted by itself
			p.heading(n, []byte("presentToPresent"))
		}
		if p.reading == nil {
			return nil
		}
		return p.reading.read(n, line)
	}
	key, value, isPair := bytes.Cut(line, []byte("="))
	if name, _, ok := bytes.Cut(key, []byte(histogramHeading)); ok {
		p.heading(n, bytes.TrimSpace(name))
		if rest := bytes.TrimSpace(line[len(name)+len(histogramHeading):]); isBucketLine(rest) {
			return p.line(n, rest)
		}
		return nil
	}
	if hasPrefix(line, timestatsTitle) {
		if p.titled {
			return errorAt(n, "a second dump starts here; dumps are cumulative, so keep only the last one")
		}
		p.titled = true
		p.whole = true
	}
	if !isPair {
		return nil
	}
	p.reading = nil
	return p.pair(n, bytes.TrimSpace(key), bytes.TrimSpace(value))
}

func (p *timestatsParser) heading(n int, name []byte) {
	b := &p.block
	b.sawHeading = true
	p.reading = nil
	start := func(r *histogramReader, into *frames.Histogram) {
		*into = frames.Histogram{}
		*r = histogramReader{into: into, line: n}
		p.reading = r
	}
	switch string(name) {
	case "present2present":
		if b.intervals.into != nil && (b.named || !p.whole) && b.ownHeading {
			p.repeated(n, "a second histogram of frame times for one layer")
		}
		b.ownHeading = true
		start(&b.intervals, &b.Intervals)
	case "presentToPresent": // the display's in a whole dump, but a layer's in Android's guide
		if b.intervals.into == nil && (b.named || !p.whole) {
			start(&b.intervals, &b.Intervals)
		} else if !p.whole && !b.ownHeading {
			p.repeated(n, "a second histogram of frame times for one layer")
		}
	case "post2acquire":
		start(&b.acquire, &b.PostToAcquire)
	case "post2present":
		start(&b.present, &b.PostToPresent)
	}
}

func (p *timestatsParser) pair(n int, key, value []byte) error {
	b := &p.block
	count, rest, isCount := leadingCount(value)
	switch string(key) {
	case "layerName":
		if err := p.closeBlock(); err != nil && !p.lenient {
			return err
		}
		p.block = openBlock{Block: &Block{blockRates: p.rates}, line: n, total: -1, named: true}
		p.rates = blockRates{}
		b.Surface = string(value)
		b.UID = p.uid
		p.uid = 0
	case "displayRefreshRate":
		p.rates = blockRates{RefreshRate: count}
	case "renderRate":
		p.rates.RenderRate = count
	case "uid":
		p.uid = count
	case "totalFrames":
		if !isCount || len(rest) > 0 && isDigit(rest[len(rest)-1]) {
			return errorAt(n, "totalFrames is %s, which is not a count", clip(value))
		}
		if b.named && b.total >= 0 && !p.lenient {
			return errorAt(n, "a second totalFrames for one layer; is a layerName line missing?")
		}
		b.total = count
		b.line = cmp.Or(b.line, n)
		if !b.named {
			p.out.Display.Set(sample.DisplayFrames, count)
		}
	case "statsStart", "statsEnd", "missedFrames", "clientCompositionFrames", "displayOnTime", "totalP2PTime":
		if !b.named { // Android 9 repeats the first two for each layer
			p.displayPair(string(key), value, count)
		}
	case "gameMode":
		b.GameMode = string(value)
	case "frameRate":
		b.Vote = rate(value)
	case "averageFPS":
		b.PhoneFPS = rate(value)
	default:
		if !b.named {
			p.configRates(key, value)
		}
		counter, ok := layerCounters[string(key)]
		if ok && isCount && b.named && p.rates.RefreshRate == 0 {
			b.Counters.Set(counter, count)
		}
	}
	return nil
}

func (p *timestatsParser) displayPair(key string, value []byte, count int) {
	p.whole = true
	unix, _ := strconv.ParseUint(string(value), 10, 33) // past 2038 it outgrows a count
	switch key {
	case "statsStart":
		p.out.Start = int(unix)
	case "statsEnd":
		p.out.End = int(unix)
	case "clientCompositionFrames":
		p.out.Display.Set(sample.GPUComposited, count)
	}
}

// rate is 0 for anything that is no frame rate, "nan" and "inf" included.
func rate(value []byte) float64 {
	f, err := strconv.ParseFloat(string(value), 64)
	if err != nil || math.IsNaN(f) || f < 0 || f > 1e6 {
		return 0
	}
	return f
}

func (p *timestatsParser) closeBlock() error {
	b := &p.block
	if !b.named {
		if b.intervals.into == nil || p.whole {
			return nil
		}
		b.blockRates = p.rates
		p.out.Display = sample.Counters{}
	}
	p.out.PoolUse++
	if p.out.PoolUse > sample.MaxLayers {
		return errorAt(b.line, "more than the limit of %d layer blocks", sample.MaxLayers)
	}
	counted := b.Intervals.Total()
	switch {
	case b.total < 0 && counted == 0:
		p.out.Cut = errorAt(b.line, "the block has neither totalFrames nor frames")
	case counted < b.total:
		err := errorAt(cmp.Or(b.intervals.line, b.line),
			"the present2present histogram is cut off: it holds %d of the block's totalFrames = %d", counted, b.total)
		if !b.intervals.complete() {
			return err
		}
		p.out.Short = err
	case b.total > 0 && counted-b.total < b.Intervals[frames.OpenBucket]:
		// Android 10 and 11 count an interval of N seconds N times.
		b.Intervals[frames.OpenBucket] -= counted - b.total
	}
	for _, r := range []histogramReader{b.acquire, b.present} {
		if r.into != nil && !r.complete() && r.into.Total() < b.total {
			*r.into = frames.Histogram{}
		}
	}
	if counted > 0 {
		if !p.lenient {
			p.noteBlock(b)
		}
		p.out.Blocks = append(p.out.Blocks, b.Block)
	}
	return nil
}

func (p *timestatsParser) repeated(line int, what string) {
	p.out.Repeated = cmp.Or(p.out.Repeated, errorAt(line, "%s; dumps are cumulative, so keep only the last one", what))
}

// noteBlock looks for an earlier copy of a block.
func (p *timestatsParser) noteBlock(b *openBlock) {
	const mostBlocks = 64      // of one layer, on a phone
	if p.out.Repeated != nil { // Only the first is reported.
		return
	}
	for _, old := range p.byName[b.Surface] {
		if b.repeats(old) {
			p.repeated(b.line, "this layer's block comes a second time")
		}
	}
	if p.byName == nil {
		p.byName = map[string][]*Block{}
	}
	if len(p.byName[b.Surface]) < mostBlocks {
		p.byName[b.Surface] = append(p.byName[b.Surface], b.Block)
	}
}

// repeats reports whether b is a later copy of a block of the same layer. An excerpt may lack the rates that tell
// a layer's blocks apart. A copy is then a block that has at least the earlier one's frames in every bucket.
func (b *Block) repeats(old *Block) bool {
	if old.GameMode != b.GameMode {
		return false
	}
	if old.RefreshRate > 0 && b.RefreshRate > 0 {
		return old.blockRates == b.blockRates && old.UID == b.UID
	}
	return covers(&b.Intervals, &old.Intervals)
}

func covers(later, earlier *frames.Histogram) bool {
	for b := range later {
		if later[b] < earlier[b] {
			return false
		}
	}
	return true
}

var configRate = regexp.MustCompile(`([\d.]+)fps ?= ?(\d+) ?ms`)

// configRates reads a line such as "60fps=100ms 90fps=20000ms".
func (p *timestatsParser) configRates(key, value []byte) {
	if !bytes.HasSuffix(key, []byte("fps")) {
		return
	}
	for _, m := range configRate.FindAllSubmatch(slices.Concat(key, []byte("="), value), -1) {
		hz := rate(m[1])
		wasUsed := len(bytes.Trim(m[2], "0")) > 0
		if hz >= 1 && hz <= 1000 && wasUsed && !slices.Contains(p.out.ConfigRates, hz) {
			p.out.ConfigRates = append(p.out.ConfigRates, hz)
		}
	}
}
