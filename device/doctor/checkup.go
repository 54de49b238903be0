package doctor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"frametop/device/recording"
	"frametop/device/tracing"
	"frametop/stats/frames"
	"frametop/stats/sample"
	"frametop/stats/session"
	"frametop/stats/summary"
	"frametop/stats/words"
)

// Checkup is what doctor found. It holds no serial, and names no app but the game.
type Checkup struct {
	Schema int `json:"doctor_schema"`
	// Agree is nil unless both frame sources gave figures.
	Agree   *bool           `json:"sources_agree"`
	Offers  []Offer         `json:"offers"`
	Reads   []Read          `json:"reads"`
	Summary summary.Summary `json:"summary"`

	// Files are the replies and the recording, by a name for each.
	Files map[string][]byte `json:"-"`
}

// RecordingFile is among a Checkup's Files.
const RecordingFile = "run.jsonl"

// Offer is something that frametop can use.
type Offer struct {
	What   string `json:"what"`
	Works  *bool  `json:"works"` // nil if it is not known
	Detail string `json:"detail"`
}

// Examine takes the summary and the recording of a run through the Tap.
func (t *Tap) Examine(s *summary.Summary, recorded io.Reader) (*Checkup, error) {
	m := t.newMask(s)
	c := &Checkup{Schema: 1, Reads: t.reads(m), Files: t.files(m)}
	if err := c.rerecord(recorded, m); err != nil {
		return nil, err
	}
	if s := &c.Summary; s.Exact != nil && s.Timestats != nil {
		c.Agree = new(s.Disagreement() == nil)
	}
	c.Offers = t.offers(&c.Summary)
	return c, nil
}

// rerecord hides what must not leave the computer, and takes the summary from what is left.
func (c *Checkup) rerecord(recorded io.Reader, m *mask) error {
	in, err := recording.NewReader(recorded)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	session := session.New(in.Options)
	out, err := recording.NewWriter(&file, in.Options)
	for err == nil {
		var sample sample.Sample
		sample, err = in.Next()
		if err == nil {
			m.sample(&sample)
			session.Add(sample)
			err = out.Write(sample)
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	run, _ := session.Report() // a run without frames still describes the phone
	c.Summary = run.Summary
	err = out.End()
	c.Files[RecordingFile] = file.Bytes()
	return err
}

// offer is the answer to one question about the phone, before it is written out.
type offer struct {
	what      string
	known     bool
	works     bool
	ifWorks   string
	ifNot     string
	ifUnknown string // default: that no game drew
}

func (o offer) public() Offer {
	switch {
	case !o.known:
		return Offer{What: o.what, Detail: cmp.Or(o.ifUnknown, "it takes a game that draws")}
	case o.works:
		return Offer{What: o.what, Works: new(true), Detail: o.ifWorks}
	}
	return Offer{What: o.what, Works: new(false), Detail: o.ifNot}
}

func (t *Tap) offers(s *summary.Summary) (out []Offer) {
	figures := func(basis frames.Basis) string {
		m := cmp.Or(s.In(basis), &frames.Metrics{})
		return fmt.Sprintf("%s, %.1f FPS", words.Plural(m.Frames, "frame"), m.AvgFPS)
	}
	drew := s.Timestats != nil
	_, dumped := t.last("timestats")
	load, _ := t.last("load")
	exits, exitsAnswered := t.last("exit-info")
	_, logAnswered := t.last("logcat")
	noTraces := t.whyNoTraces(s.Device)
	stacks := offer{what: "Call stacks", known: t.samplingKnown, works: t.noStacks == "", ifNot: t.noStacks}
	if drew {
		stacks.ifUnknown = "the phone does not say; frametop trace --stacks can tell"
	}
	for _, o := range []offer{
		{
			what: "Timestats", known: drew || !dumped, works: drew,
			ifWorks: figures(frames.Timestats), ifNot: "the phone gives no dump, so frametop cannot measure it",
		},
		{
			what: "Timestamps", known: drew, works: s.Exact != nil,
			ifWorks: figures(frames.Exact), ifNot: "--latency has no rows, so figures come from timestats' buckets",
		},
		{what: "Android's blame", known: drew, works: s.Causes.Blame != nil, ifNot: s.Causes.NotMeasured.Blame},
		{what: "Render stages", known: drew, works: s.Causes.NotMeasured.Stages == "", ifNot: s.Causes.NotMeasured.Stages},
		{what: "The game's threads", known: drew, works: len(s.Threads) > 0, ifNot: "see the readings"},
		{what: "Short hitches", known: drew, works: strings.Contains(load, "schedstat,"), ifNot: whyNoThreadSamples(load)},
		{
			what: "Reasons for exits", known: drew, works: exitsAnswered && strings.Contains(exits, "PROCESS EXIT INFO"),
			ifNot: "crashes are looked for in the event log instead",
		},
		{what: "Log markers", known: true, works: logAnswered, ifNot: "logcat refused"},
		{what: "Traces", known: true, works: noTraces == "", ifNot: noTraces},
		stacks,
		{
			what: "Flight recorder", known: true, works: noTraces == "",
			ifWorks: "--trace-over 50ms keeps a trace of each hitch that long", ifNot: "it needs traces, and " + noTraces,
		},
	} {
		out = append(out, o.public())
	}
	return out
}

// whyNoTraces says what the phone lacks for a trace. It is empty if that is nothing.
func (t *Tap) whyNoTraces(phone summary.Device) string {
	const tooOld = "the phone lacks Android 12"
	sources, serviceAnswered := t.last("perfetto")
	isOld := phone.SDK != nil && *phone.SDK < tracing.FrameTimelineSDK
	switch {
	case isOld && !serviceAnswered:
		return tooOld + ", and Perfetto's service does not answer"
	case isOld:
		return tooOld
	case !serviceAnswered:
		return "Perfetto's service does not answer; adb shell setprop persist.traced.enable 1 may turn it on"
	case !strings.Contains(sources, "android.surfaceflinger.frametimeline"):
		return "Perfetto's service does not offer SurfaceFlinger's frames"
	}
	return ""
}

// These match the line that the phone's shell prints above a thread, with its old and its new schedstat.
var (
	zeroSchedstat    = regexp.MustCompile(`\n= \d+ 0 0 0 0 0 0\r?\n`)
	countedSchedstat = regexp.MustCompile(`\n= .*[1-9]\d* \d+ \d+\r?\n`)
)

// whyNoThreadSamples takes the reply to the read of the load.
func whyNoThreadSamples(load string) string {
	switch {
	case zeroSchedstat.MatchString(load) && !countedSchedstat.MatchString(load):
		return "the kernel does not count threads' times, so only long hitches get a cause"
	case strings.Contains(load, "\n@ "): // Only a shell that can sample ends its reply with the time.
		return "no thread was found to make the frames, so only long hitches get a cause"
	}
	return "the phone's shell cannot sample threads, so only long hitches get a cause"
}

var newline = []byte("\n")

// files has a dump that frametop reads for each frame source, and every reply of any other read, each under its command.
func (t *Tap) files(m *mask) map[string][]byte {
	out := map[string][]byte{}
	for _, group := range t.byName() {
		name := group[0].name()
		if kept[name] == nil {
			continue
		}
		switch name {
		case "timestats", "gfxinfo": // each dump holds those before it
			slices.Reverse(group) // of equals, the newest
			group = []exchange{slices.MaxFunc(group, func(a, b exchange) int {
				return cmp.Compare(bytes.Count(a.reply.Output, newline), bytes.Count(b.reply.Output, newline))
			})}
		case "latency":
			surface := group[len(group)-1].args
			group = slices.DeleteFunc(group, func(e exchange) bool { return !slices.Equal(e.args, surface) })
		}
		var file strings.Builder
		for _, e := range group {
			if name != "latency" && len(group) > 1 {
				fmt.Fprintf(&file, "$ %s\n", m.text(strings.Join(e.args, " ")))
			}
			file.WriteString(m.reply(name, string(e.reply.Output)))
		}
		if file.Len() > 0 {
			out[name+".txt"] = []byte(file.String())
		}
	}
	return out
}
