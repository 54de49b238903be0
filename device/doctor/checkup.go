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
	"frametop/stats/frames"
	"frametop/stats/maybe"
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
	c.Summary, err = run.Summary, out.End()
	c.Files[RecordingFile] = file.Bytes()
	return err
}

func (t *Tap) offers(s *summary.Summary) (out []Offer) {
	add := func(what string, known, works bool, ifSo, ifNot string) {
		o := Offer{what, &works, maybe.Either(works, ifSo, ifNot)}
		if !known {
			o.Works, o.Detail = nil, "it takes a game that draws"
		}
		out = append(out, o)
	}
	figures := func(basis frames.Basis) string {
		m := cmp.Or(s.In(basis), &frames.Metrics{})
		return fmt.Sprintf("%s, %.1f FPS", words.Plural(m.Frames, "frame"), m.AvgFPS)
	}
	_, dumped := t.last("timestats")
	drew := s.Timestats != nil
	add("Timestats", drew || !dumped, drew, figures(frames.Timestats), "the phone gives no dump, so frametop cannot measure it")
	add("Timestamps", drew, s.Exact != nil, figures(frames.Exact), "--latency has no rows, so figures come from timestats' buckets")
	add("Android's blame", drew, s.Causes.Blame != nil, "", s.Causes.NotMeasured.Blame)
	add("Render stages", drew, s.Causes.NotMeasured.Stages == "", "", s.Causes.NotMeasured.Stages)
	add("The game's threads", drew, len(s.Threads) > 0, "", "see the readings")
	load, _ := t.last("load")
	whyNot := "the phone's shell cannot sample threads, so only long hitches get a cause"
	if strings.Contains(load, "\n@ ") {
		whyNot = "no thread was found to make the frames, so only long hitches get a cause"
	}
	if regexp.MustCompile(`\n= \d+ 0 0 0 0 0 0\r?\n`).MatchString(load) && !regexp.MustCompile(`\n= .*[1-9]\d* \d+ \d+\r?\n`).MatchString(load) {
		whyNot = "the kernel does not count threads' times, so only long hitches get a cause"
	}
	add("Short hitches", drew, strings.Contains(load, "schedstat,"), "", whyNot)
	exits, asked := t.last("exit-info")
	add("Reasons for exits", drew, asked && strings.Contains(exits, "PROCESS EXIT INFO"), "", "crashes are looked for in the event log instead")
	_, logs := t.last("logcat")
	add("Log markers", true, logs, "", "logcat refused")
	sources, answered := t.last("perfetto")
	add("Traces", true, answered && strings.Contains(sources, "android.surfaceflinger.frametimeline"), "", "they take Android 12, and Perfetto's service")
	add("Call stacks", t.samplingKnown, t.noStacks == "", "", t.noStacks)
	if drew && !t.samplingKnown {
		out[len(out)-1].Detail = "the phone does not say; frametop trace --stacks can tell"
	}
	return out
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
