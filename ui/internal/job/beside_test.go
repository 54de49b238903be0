package job

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"frametop/device"
	"frametop/device/sim"
	"frametop/device/source"
	"frametop/stats/sample"
	"frametop/ui/live"
)

const (
	sec    = time.Second
	dating = "com.dating.app"
)

// besidePlan is a run of the dashboard, in an empty folder. It also returns the folder for temporary files.
func besidePlan(t *testing.T, cfg sim.Config, length time.Duration) (plan Plan, scratch string) {
	t.Helper()
	scratch = t.TempDir()
	t.Chdir(t.TempDir())
	setTempFolder(t, scratch)
	clock := &sim.Clock{}
	return Plan{
		Phone:        sim.New(cfg, clock),
		Options:      sample.Options{Source: sample.FromSimulator},
		Poll:         device.Config{Interval: sec / 2, Duration: length, Clock: clock, LogMarkers: true},
		Stages:       true,
		DefaultFile:  true,
		RecordBeside: true,
	}, scratch
}

func finish(t *testing.T, plan Plan) Result {
	t.Helper()
	j, err := New(plan)
	if err != nil {
		t.Fatal(err)
	}
	if j.Health().Recording != (plan.Record != "") {
		t.Error("the screen must tell only of a recording that was asked for")
	}
	r := j.Finish(t.Context(), nil)
	if err := r.Err(); err != nil {
		t.Fatal(err)
	}
	return r
}

// sameRecording checks that the recording gives the run's summary, and returns its text.
func sameRecording(t *testing.T, r *Result) string {
	t.Helper()
	if len(r.Written) != 2 || r.Written[1] != r.Written[0]+"l" {
		t.Fatalf("it wrote %q: %v", r.Written, r.NotBeside)
	}
	text, err := os.ReadFile(r.Written[1])
	if err != nil {
		t.Fatal(err)
	}
	again, err := source.Load(strings.NewReader(string(text)), sample.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want, _ := json.MarshalIndent(r.Summary, "", " ")
	got, _ := json.MarshalIndent(again.Summary, "", " ")
	gotLines := strings.Split(string(got), "\n")
	for i, line := range strings.Split(string(want), "\n") {
		if line != gotLines[i] {
			t.Fatalf("the summary has %s, and the recording gives %s", line, gotLines[i])
		}
	}
	return string(text)
}

func video(pkg string, start, stop time.Duration) sim.Layer {
	activity := pkg + "/" + pkg + ".Player"
	return sim.Layer{Name: "SurfaceView[" + activity + "](BLAST)#7", Activity: activity, Start: start, Stop: stop, Pace: sim.Every(1)}
}

func TestRecordingBesideGivesTheSameSummary(t *testing.T) {
	for _, name := range sim.Scenarios() {
		t.Run(name, func(t *testing.T) {
			cfg, _ := sim.Scenario(name, 1)
			plan, scratch := besidePlan(t, cfg, 70*sec)
			if text := sameRecording(t, new(finish(t, plan))); strings.Contains(text, "StatusBar") {
				t.Error("the recording has a layer that the summary does not list")
			}
			if left, _ := os.ReadDir(scratch); len(left) > 0 {
				t.Errorf("%v was left behind", left)
			}
		})
	}
}

func TestRecordingBesideNamesNoOtherApp(t *testing.T) {
	chat := sim.Layer{Name: dating + "/" + dating + ".Chat#90", Pace: sim.Every(2)}
	for name, c := range map[string]struct {
		others []sim.Layer
		start  time.Duration
		keys   []sample.Event
	}{
		"in front for a while":     {others: []sim.Layer{{Name: chat.Name, Activity: dating + "/.Chat", Stop: 5 * sec, Pace: chat.Pace}}, start: 6 * sec},
		"beside the game":          {others: []sim.Layer{chat}},
		"followed before the game": {others: []sim.Layer{chat}, start: 6 * sec},
		"between two handovers":    {others: []sim.Layer{video("org.films", 0, 2*sec), video(dating, 2*sec, 12*sec)}, start: 12 * sec},
		"picked for a while": {others: []sim.Layer{chat}, keys: []sample.Event{
			{Kind: sample.EventFollow, Text: chat.Name}, sample.Warning("No timestamps for " + chat.Name),
			{Kind: sample.EventFollow}, {Kind: sample.EventReset},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			cfg := sim.Game(sim.Every(1))
			cfg.Layers[0].Start = c.start
			cfg.Layers = append(cfg.Layers, c.others...)
			plan, _ := besidePlan(t, cfg, 30*sec)
			due := 2 * sec
			plan.Until = func(r *live.Monitor) bool {
				if len(c.keys) > 0 && r.State(false).Timeline.End > due {
					r.AddEvent(c.keys[0])
					c.keys = c.keys[1:]
					due += 2 * sec
				}
				return false
			}
			r := finish(t, plan)
			text := sameRecording(t, &r)
			if at := strings.Index(text, "dating"); at >= 0 || *r.Summary.Layer.Package != sim.Package {
				t.Errorf("%s was followed, and the recording has %.80q", *r.Summary.Layer.Package, text[max(at-40, 0):])
			}
		})
	}
}

func TestThreadsOfAnotherAppLoseTheirNames(t *testing.T) {
	plan, _ := besidePlan(t, sim.Game(sim.Every(1)), 3*sec)
	run := finish(t, plan)
	r, err := newRedactor(&run.Summarized, func(string) []string { return nil })
	if err != nil {
		t.Fatal(err)
	}
	for pkg, want := range map[string]string{dating: "", sim.Package: "Dating Worker"} {
		s := sample.Sample{Load: &sample.Load{Package: pkg, Threads: []sample.ThreadLoad{{Name: "Dating Worker"}, {Name: "RenderThread"}}}}
		r.redact(&s)
		if got := s.Load; got.Threads[0].Name != want || got.Threads[1].Name != "RenderThread" || got.Package == dating {
			t.Errorf("%s: %+v", pkg, got)
		}
	}
}

func TestSummaryIsSavedWithoutItsRecording(t *testing.T) {
	plan, scratch := besidePlan(t, sim.Game(sim.Every(1)), 3*sec)
	first := finish(t, plan).Written
	wantsOnlySummary := func(r Result, why string) {
		t.Helper()
		if len(r.Written) != 1 || filepath.Ext(r.Written[0]) != ".json" || r.NotBeside == nil || !strings.Contains(r.NotBeside.Error(), why) {
			t.Errorf("it wrote %q: %v", r.Written, r.NotBeside)
		}
	}

	plan, _ = besidePlan(t, sim.Game(sim.Every(1)), 3*sec)
	if err := os.WriteFile(first[1], []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantsOnlySummary(finish(t, plan), "exists")
	if text, _ := os.ReadFile(first[1]); string(text) != "mine" {
		t.Error("a file was overwritten")
	}

	plan, _ = besidePlan(t, sim.Game(sim.Every(1)), 3*sec)
	setTempFolder(t, filepath.Join(scratch, "absent"))
	wantsOnlySummary(finish(t, plan), "temporary file")
}

func TestNoRecordingBesideARunThatIsRecorded(t *testing.T) {
	plan, _ := besidePlan(t, sim.Game(sim.Every(1)), 3*sec)
	plan.Record = "mine.jsonl"
	finish(t, plan)
	if files, _ := filepath.Glob("*.jsonl"); len(files) != 1 {
		t.Errorf("recordings: %q", files)
	}
}

func TestRecordingBesideKeepsTheTimeAway(t *testing.T) {
	cfg := sim.Game(sim.Every(1)).WithAdvert(sim.Advert{At: 4 * sec, Length: 12 * sec, Activity: "org.browser/.Main", NewSurface: true})
	plan, _ := besidePlan(t, cfg, 40*sec)
	r := finish(t, plan)
	sameRecording(t, &r)
	if len(r.Run.Away) != 1 {
		t.Errorf("away %v", r.Run.Away)
	}
}

func setTempFolder(t *testing.T, folder string) {
	t.Setenv("TMPDIR", folder)
	t.Setenv("TMP", folder) // Windows goes by this one
}
