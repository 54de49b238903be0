package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"frametop/device/sim"
	"frametop/stats/series"
	"frametop/stats/summary"
)

func TestHeatIsASeries(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg, reads := gameThat(nil), 0
	cfg.Thermal = func(at time.Duration) int {
		if at >= 10*sec && at < 20*sec {
			return 2
		}
		return 0
	}
	cfg.Tamper = func(args []string, out []byte) []byte {
		if slices.Contains(args, "thermalservice") {
			reads++
			if reads == 7 { // the last
				return []byte("Can't find service: thermalservice\n")
			}
		}
		return out
	}
	play{phone: cfg}.run(t, "--duration 30s --record run.jsonl -o run.json -o run.html -o run.csv "+
		"--require battery_c.max<=38,battery_c.mean<38").
		wants(exitMissed, "FAIL battery_c.max<=38 (is 39)", "PASS battery_c.mean<38 (is 33.93)",
			"Battery temperature 33.9 °C 31.4 °C 39.0 °C")
	if c := saved(t).Conditions; *c.BatteryC != (summary.Trend{Start: 31.4, End: 31.4, Max: 39}) ||
		c.ThermalStatus.Max != 2 || !*c.Charging {
		t.Errorf("%+v", c)
	}
	for file, want := range map[string]string{
		"run.html": "Thermal status</text>", "run.csv": "series,10.000,,0,,,,,", "run.jsonl": `"reading":{"thermal":2,"battery_c":39,"battery_level":82,"charging":true`,
	} {
		if data, _ := os.ReadFile(file); !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %s", file, want)
		}
	}
	play{phone: gameThat(nil)}.run(t, "--duration 30s -o cool.json")
	offline(t, "compare cool.json run.json --max-regression battery_c.max=5").
		wants(exitMissed, "Battery temperature, highest (°C) +7.60 °C worse? 31.40 39.00")
	offline(t, "compare run.json cool.json --max-regression battery_c.max=5").wants(exitDone)
}

func TestSlowProbeCostsNoFrame(t *testing.T) {
	t.Chdir(t.TempDir())
	for delay, battery := range map[time.Duration]bool{1500 * ms: true, time.Hour: false} {
		cfg := gameThat(nil)
		cfg.Hz, cfg.LatencyRows = sim.Steady(120), 63
		cfg.Delay = func(args []string) time.Duration {
			if slices.Contains(args, "battery") || slices.Contains(args, "gfxinfo") {
				return delay
			}
			return 0
		}
		r := play{phone: cfg}.run(t, "--stages --duration 30s -o run.json --require coverage>=0.999,gaps==0,skin_c.max>0").wants(exitDone)
		if s := saved(t); (s.Series[series.BatteryC] != nil) != battery || r.took > 31*sec {
			t.Errorf("with replies after %v: the battery is %v, after %v", delay, s.Series[series.BatteryC], r.took)
		}
	}
}

func TestSegmentsInCSVAndSeries(t *testing.T) {
	recording, err := filepath.Abs("../../testdata/v1/recording.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	rows := offline(t, "report "+recording+" -o run.json --format csv").stdout
	for _, seg := range saved(t).Segments {
		n := len(regexp.MustCompile(`(?m)^frame,.*,`+seg.Name+`,`).FindAllString(rows, -1))
		if n != seg.Exact.Frames || seg.Series[series.BatteryC].Mean != 31.4 {
			t.Errorf("%s: %d rows for %d frames; series %v", seg.Name, n, seg.Exact.Frames, seg.Series)
		}
	}
}
