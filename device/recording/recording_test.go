package recording

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"frametop/stats/cause"
	"frametop/stats/engine"
	"frametop/stats/frames"
	"frametop/stats/render"
	"frametop/stats/sample"
	"frametop/stats/series"
	"frametop/stats/session"
	"frametop/stats/stack"
)

var options = sample.Options{
	Source: sample.FromPhone, Label: "a \"b\"\n", Filter: sample.Filter{Package: "p", Layer: "l"}, TargetFPS: 30, Warmup: time.Second,
	Duration: time.Minute, IdleOver: time.Second / 2,
}

func randomSample(r *rand.Rand, at time.Duration) sample.Sample {
	us := func() time.Duration { return time.Duration(1+r.IntN(90_000)) * time.Microsecond }
	name := func() string { return []string{"", "a#1", "<\x1b[2J 漢>\n"}[r.IntN(3)] }
	s := sample.Sample{At: at}
	switch r.IntN(5) {
	case 0:
		s.Started, s.Phone = time.Unix(1.7e9, 5).UTC(), &sample.Phone{Model: name(), SDK: 35}
		reading := series.Reading{At: us()}
		reading.AddOf(series.SkinC, name(), 31.5)
		reading.Lack(name(), series.BatteryC)
		s.Series, s.Deaths = []series.Reading{reading}, []sample.Death{{At: us(), Reason: sample.ANR}}
		s.Load = &sample.Load{From: us(), To: us(), Doubt: us(), Elapsed: us(), CPU: time.Second, Faults: 3, Threads: []sample.ThreadLoad{
			{TID: 1 + r.Int32N(2), Name: name(), CPU: 5 * sample.Tick, Clock: 50, Cluster: 100, Swing: 4, Wakings: 60, Young: true},
		}}
	case 1:
		s.Events = []sample.Event{{Kind: sample.EventGap, Text: name(), Since: us()}, {Kind: sample.EventMarker}}
		found := cause.Finding{
			Cause: cause.Busy, Witness: cause.Ran, Thread: name(), Other: "b", Time: us(), Count: 2, Work: engine.ShaderCompile, JankType: "App",
			Threads: []cause.StateTimes{{Name: "a", RunningMs: 3.5}}, States: cause.ThreadStates{Running: us(), Ready: us(), Asleep: us()},
			Place: cause.Place{Stack: []string{name(), "Update"}, Lead: "Update", Sampled: true},
		}
		stacks := []stack.Cluster{{Thread: "a", Lead: name(), Stack: []string{"Sort", name()}, Samples: 3, TotalMs: 30}}
		s.Traced = &sample.Traced{
			Excerpt: &sample.Excerpt{File: "traces/1.pftrace", SavedFrom: us(), SavedTo: us(), Removed: []string{"traces/0.pftrace"}},
			Hitches: []sample.TracedHitch{{End: us(), Length: us(), Finding: found, Stacks: stacks}},
		}
	case 2:
		frame := render.Frame{At: us(), Total: us(), Deadline: us(), Period: us(), Touch: r.IntN(2) == 0}
		frame.Stages[render.Draw], frame.Stages[render.GPU] = us(), render.Unmeasured
		s.Render = &render.Reading{Package: name(), Frames: []render.Frame{frame, {At: us(), Total: us()}, frame}, Totals: &render.Totals{Rendered: 3, Janky: new(0)}}
	default:
		c := sample.Counts{Surface: name(), Period: 8333333, Vote: 59.94, GameMode: "Battery"}
		c.Intervals[r.IntN(frames.NumBuckets)], c.PostToAcquire[3], c.PostToPresent[frames.OpenBucket] = 1+r.IntN(60), 2, 3
		c.Counters.Set(sample.Counter(r.IntN(int(sample.NumCounters))), r.IntN(2))
		s.Period, s.Poll = 8333333, &sample.Poll{Layers: []sample.Counts{c}, Display: c.Counters, Took: us()}
		s.Presents = []sample.Presents{{Surface: name(), Period: 8333333, Start: -us(), Intervals: []time.Duration{us(), us()}, AfterGap: r.IntN(2) == 0}}
	}
	return s
}

func record(tb testing.TB, seed uint64, n int) (data []byte, samples []sample.Sample) {
	tb.Helper()
	var b bytes.Buffer
	w, err := NewWriter(&b, options)
	r := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		samples = append(samples, randomSample(r, time.Duration(i)*time.Second))
		err = errors.Join(err, w.Write(samples[i]))
	}
	if err := errors.Join(err, w.End()); err != nil {
		tb.Fatal(err)
	}
	return b.Bytes(), samples
}

func readAll(data []byte) (samples []sample.Sample, opts sample.Options, err error) {
	r, err := NewReader(bytes.NewReader(data))
	for err == nil {
		var s sample.Sample
		s, err = r.Next()
		if errors.Is(err, io.EOF) {
			return samples, r.Options, nil
		}
		samples = append(samples, s)
	}
	return nil, opts, err
}

func TestRoundTrip(t *testing.T) {
	for seed := range uint64(30) {
		data, want := record(t, seed, 40)
		if got, opts, err := readAll(data); err != nil || !reflect.DeepEqual(opts, options) || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: %v, %+v", seed, err, opts)
		}
	}
}

func TestCutAnywhereKeepsEveryWholeLine(t *testing.T) {
	data, want := record(t, 1, 8)
	for cut := bytes.IndexByte(data, '\n'); cut < len(data)-1; cut++ {
		got, _, err := readAll(append(data[:cut:cut], make([]byte, cut%3)...)) // a power cut can leave zeros
		if err != nil {
			t.Fatalf("cut at %d: %v", cut, err)
		}
		whole := bytes.Count(data[:cut+1], []byte("\n")) - 1
		if len(got) != whole+1 || !reflect.DeepEqual(got[:whole], want[:whole]) || got[whole].Events[0].Kind != sample.EventWarning {
			t.Fatalf("cut at %d: %d samples, want %d and a warning", cut, len(got), whole)
		}
	}
}

func TestRefusals(t *testing.T) {
	const head = `{"frametop_recording":1,"source":"phone"}` + "\n"
	for text, want := range map[string]string{
		`{"frametop_recording":2,"source":{"new":1}}`:                          "format version 2",
		head + "{\"t\":1}\ngarbage\n{\"t\":2}\n":                               "line 3 is damaged",
		head + `{"t":1,"frames":[{"l":0,"us":[1]}]}`:                           "line 2: 0 is no possible layer number",
		head + `{"t":1,"names":["a"],"frames":[{"l":0,"us":[-5]}]}`:            "-5 is no possible time",
		head + `{"t":1,"names":["a"],"poll":{"layers":[{"l":0,"h":[16]}]}}`:    "loose items",
		head + `{"x":` + strings.Repeat("[", 10e6) + "\n{}":                    "limit of 100000 lists",
		head + `{"t":1,"end":true}` + "\n" + head:                              "more follows the end",
		head + `{"t":1,"names":["` + strings.Repeat("x", maxLine) + `"]}`:      "line 2 is longer than the limit",
		`{"frametop_recording":1,"source":"phone","target_fps":-1}` + "\n{}\n": "impossible",
	} {
		if _, _, err := readAll([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.120s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	data, _ := record(f, 2, 8)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		samples, opts, err := readAll(data)
		if err != nil {
			return
		}
		s := session.New(opts)
		for _, sample := range samples {
			s.Add(sample)
		}
		if m, _ := s.Snapshot().Summary.Best(); m != nil && m.Histogram.Total() != m.Frames {
			t.Errorf("%+v", m)
		}
	})
}

func TestUIDOfCountsWithoutFramesIsKept(t *testing.T) {
	var b bytes.Buffer
	w, err := NewWriter(&b, options)
	c := sample.Counts{Surface: "SurfaceView[](BLAST)#3", UID: 10123}
	for n := range 3 {
		c.Intervals[16] = n
		err = errors.Join(err, w.Write(sample.Sample{Poll: &sample.Poll{Layers: []sample.Counts{c}}}))
	}
	got, _, readErr := readAll(b.Bytes())
	if err != nil || readErr != nil || got[1].Poll.Layers[0].UID != c.UID {
		t.Errorf("%v, %v, %+v", err, readErr, got[1].Poll)
	}
}
