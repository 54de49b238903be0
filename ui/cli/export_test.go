package cli

import (
	"encoding/binary"
	"encoding/csv"
	"encoding/json"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"frametop/device/sim"
	"frametop/stats/summary"
	"frametop/stats/words"
)

// wire is a protobuf message, read with nothing that the writer uses.
type wire struct {
	numbers map[uint64]uint64
	inner   map[uint64][][]byte
}

func unwire(t *testing.T, data []byte) wire {
	t.Helper()
	m := wire{map[uint64]uint64{}, map[uint64][][]byte{}}
	varint := func() uint64 {
		v, n := binary.Uvarint(data)
		if n <= 0 {
			t.Fatal("a broken number")
		}
		data = data[n:]
		return v
	}
	for len(data) > 0 {
		switch tag := varint(); tag & 7 {
		case 0:
			m.numbers[tag>>3] = varint()
		case 1:
			m.numbers[tag>>3], data = binary.LittleEndian.Uint64(data), data[8:]
		case 2:
			n := varint()
			m.inner[tag>>3], data = append(m.inner[tag>>3], data[:n]), data[n:]
		default:
			t.Fatalf("tag %d", tag)
		}
	}
	return m
}

type track struct {
	counter, open  bool
	at             uint64
	events         int
	slices         []string
	longest, value float64
	lengths        []float64 // of the slices, in ms
	ends           []uint64
	last           float64 // a counter's
}

// readExport fails on anything that a viewer would drop or nest.
func readExport(t *testing.T, path string) map[string]*track {
	t.Helper()
	data, _ := os.ReadFile(path)
	byID, byName := map[uint64]*track{}, map[string]*track{}
	for _, raw := range unwire(t, data).inner[1] {
		packet := unwire(t, raw)
		if packet.numbers[10] == 0 {
			t.Fatal("a packet has no sequence")
		}
		if d := packet.inner[60]; d != nil {
			desc := unwire(t, d[0])
			byID[desc.numbers[1]] = &track{counter: desc.inner[8] != nil}
			byName[string(desc.inner[2][0])] = byID[desc.numbers[1]]
			continue
		}
		event := unwire(t, packet.inner[11][0])
		on, kind := byID[event.numbers[11]], event.numbers[9]
		at, timed := packet.numbers[8]
		if on == nil || !timed || at < on.at || on.counter != (kind == 4) || on.open != (kind == 2) {
			t.Fatalf("a viewer would drop or nest %+v at %d, on %+v", event, at, on)
		}
		switch kind {
		case 1:
			on.slices = append(on.slices, string(event.inner[23][0]))
		case 2:
			on.lengths = append(on.lengths, float64(at-on.at)/1e6)
			on.ends = append(on.ends, at)
			on.longest = max(on.longest, float64(at-on.at)/1e6)
		case 4:
			on.last = math.Float64frombits(event.numbers[44])
			on.value = max(on.value, on.last)
		}
		on.at, on.open = at, kind == 1
		on.events++
	}
	const root = 1
	for name, on := range byName {
		if on.events == 0 && on != byID[root] {
			t.Errorf("the track %q is empty", name)
		}
	}
	return byName
}

func TestPerfettoExport(t *testing.T) {
	t.Chdir(t.TempDir())
	offline(t, "--demo --duration 45s --record run.jsonl -o run.json").wants(exitDone)
	offline(t, "report run.jsonl -o run.pftrace").wants(exitDone)
	byName := readExport(t, "run.pftrace")
	want := readAs[summary.Summary](t, "run.json", json.Unmarshal)
	if got := byName["Frames"]; len(got.slices) != want.Exact.Frames || math.Abs(got.longest-want.Exact.MaxMs) > 0.01 || got.open {
		t.Errorf("%d frames, the longest of %v ms", len(got.slices), got.longest)
	}
	if !slices.Contains(byName["Scenes"].slices, "crowd") || byName["GPU"].value != want.Series["gpu_percent"].Max {
		t.Errorf("%+v %+v", byName["Scenes"], byName["GPU"])
	}
	worst := want.Verdict.Episodes[0]
	if byName[words.At(*worst.StartS)+" "+worst.Brief] == nil {
		t.Errorf("no track is named after %+v: %v", worst, slices.Collect(maps.Keys(byName)))
	}
	times := byName["Frame time"]
	near(t, "the highest frame time", times.value, want.Exact.MaxMs, 0.01)
	if times.events != want.Exact.Frames {
		t.Errorf("%d frame times for %d frames", times.events, want.Exact.Frames)
	}

	want.Segments[1].StartS -= 0.002 // as rounding can
	data, _ := json.Marshal(want)
	_ = os.WriteFile("rounded.json", data, 0o600)
	offline(t, "report rounded.json -o run.pftrace").wants(exitDone)
	readExport(t, "run.pftrace")
	offline(t, "report run.pftrace").wants(exitNoMeasure, "own export")
	offline(t, "trace --demo --duration 3s --trace-file phone.pftrace").wants(exitDone)
	offline(t, "report run.jsonl -o phone.pftrace").wants(exitUsage, "captured on a phone")
	offline(t, "trace --demo --trace-file new.pftrace -o new.pftrace").wants(exitUsage, "would overwrite")
	offline(t, "compare run.json run.jsonl -o both.pftrace").wants(exitUsage, "takes one run")
}

func TestRowForEachSecond(t *testing.T) {
	t.Chdir(t.TempDir())
	live := offline(t, "--demo --duration 45s --record run.jsonl -o run.json -o live.csv --every 1s --format csv").wants(exitDone)
	want := readAs[summary.Summary](t, "run.json", json.Unmarshal)
	printed := offline(t, "report run.jsonl --every 1s --format csv -o later.csv").wants(exitDone).stdout
	for _, text := range []string{live.stdout, printed, textOf(t, "live.csv"), textOf(t, "later.csv")} {
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil || len(rows) != 46 {
			t.Fatalf("%v:\n%s", err, text)
		}
		cell := func(second int, column string) string { return rows[second+1][slices.Index(rows[0], column)] }
		janky := 0
		for second := range 45 {
			n, _ := strconv.Atoi(cell(second, "janky_frames"))
			if janky += n; second > 0 && cell(second, "skin_c") == "" {
				t.Errorf("the reading does not hold at %d s", second)
			}
		}
		got := strings.Join([]string{
			cell(12, "segment"), cell(12, "cause"), cell(23, "cause"),
			cell(18, "fps"), cell(18, "cause"), cell(38, "cause"), cell(38, "worst_ms")[:3],
		}, ",")
		if janky != want.Exact.JankyFrames || got != "crowd,cpu,gpu,60,,busy,300" && got != "crowd,cpu,gpu,60,,busy,299" {
			t.Errorf("%d janky frames of %d; %s:\n%s", janky, want.Exact.JankyFrames, got, text)
		}
	}
	if err := os.Remove("run.jsonl"); err != nil {
		t.Fatal(err)
	}
	offline(t, "report run.json --every 1s --format csv").wants(exitNoMeasure, "recording")
	offline(t, "report run.jsonl --every 1s").wants(exitUsage, "--format csv")
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestExportOfACrashWithoutTimestamps(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := ending(4*sec, sim.Layer{Exit: sim.NativeCrash})
	cfg.LatencyRows = 0
	play{phone: cfg}.run(t, "--duration 8s -o run.pftrace -o run.json").wants(exitDone)
	byName := readExport(t, "run.pftrace")
	crash := saved(t).Verdict.Episodes[0]
	near(t, "the crash", float64(byName[words.At(*crash.StartS)+" "+crash.Brief].at)/1e9, 4, 0.6)
	if polls := byName["Frames"].slices; len(polls) < 7 || !slices.Contains(polls, "30 frames") {
		t.Error(polls)
	}
}

func TestRowHasItsSceneAsTextAndTheLevelAtItsEnd(t *testing.T) {
	t.Chdir(t.TempDir())
	frames := strings.Repeat(",20000", 150)[1:]
	recording := `{"frametop_recording":1,"source":"phone"}
{"t":0,"events":[{"kind":"marker"},{"kind":"name","text":"=1+1"}],"reading":{"battery_level":80}}
{"t":1300000,"reading":{"battery_level":70}}
{"t":3000000,"names":["a.b/a.b.Main#7"],"poll":{"layers":[{"l":0,"period":20000000,"h":[20,150]}]},"frames":[{"l":0,"period":20000000,"start":0,"us":[` + frames + `]}]}
{"t":3000000,"end":true}
`
	if err := os.WriteFile("run.jsonl", []byte(recording), 0o600); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(offline(t, "report run.jsonl --every 1s --format csv").wants(exitDone).stdout)).ReadAll()
	if err != nil || len(rows) != 4 {
		t.Fatal(rows, err)
	}
	for column, want := range map[string]string{"segment": "'=1+1 '=1+1 '=1+1", "battery_percent": "80 70 70", "gpu_percent": "  "} {
		at := slices.Index(rows[0], column)
		if got := rows[1][at] + " " + rows[2][at] + " " + rows[3][at]; got != want {
			t.Errorf("%s is %q, want %q", column, got, want)
		}
	}
}

func TestRowsOfAPart(t *testing.T) {
	t.Chdir(t.TempDir())
	scenic(t, 2, "--record run.jsonl")
	rows := offline(t, "report run.jsonl --segment boss --every 1s --format csv").wants(exitDone).stdout
	if strings.Count(rows, ",boss,30,") != 5 || strings.Count(rows, "\n") != 6 {
		t.Error(rows)
	}
}

func TestPicturesReachThePageThroughARecording(t *testing.T) {
	t.Chdir(t.TempDir())
	offline(t, "--demo=smooth --duration 12s --screenshots 5s --record run.jsonl -o live.html").wants(exitDone)
	offline(t, "report run.jsonl -o later.html").wants(exitDone)
	if page := textOf(t, "later.html"); strings.Count(page, `"jpeg":"/9j/`) != 3 || page != textOf(t, "live.html") {
		t.Errorf("the page has %d pictures, or is not the live one", strings.Count(page, `"jpeg"`))
	}
	offline(t, "--demo --screenshots 5s").wants(exitUsage, "needs --record")
	offline(t, "--demo --screenshots 100ms --record other.jsonl").wants(exitUsage, "holds up the phone")
}
