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
)

func TestDoctor(t *testing.T) {
	t.Chdir(t.TempDir())
	slow := gameThat(nil)
	slow.Delay = func(args []string) time.Duration {
		if slices.Contains(args, "battery") {
			return 70 * time.Millisecond
		}
		return 0
	}
	play{phone: slow}.run(t, "doctor").wants(exitDone, "sources agree", "battery 1 70.0 70.0",
		"Traces yes", "Flight recorder yes", "Call stacks yes", "use adb over Wi-Fi")

	old := gameThat(nil)
	old.Android, old.LatencyRows = 11, 0
	play{phone: old}.run(t, "doctor").wants(exitDone, "Only one of the two", "Timestamps no", "Traces no",
		"Flight recorder no: it needs traces, and the phone lacks Android 12")

	off := gameThat(nil)
	off.TracingOff = true
	play{phone: off}.run(t, "doctor").wants(exitDone, "Flight recorder no: it needs traces, and Perfetto's service does not answer")

	lossy := gameThat(nil)
	lossy.LatencyRows = 10
	play{phone: lossy}.run(t, "doctor --format json").wants(exitDone, `"sources_agree": false`)

	idle := gameThat(nil)
	idle.Layers = idle.Layers[1:2]
	play{phone: idle}.run(t, "doctor").wants(exitNoMeasure, "No frames were counted", "Battery temperature")
	wantsFiles(t, "*", 0)
}

func TestDoctorSavesNothingPrivate(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := gameThat(map[int]int{100: 6})
	cfg.Serial = "R5CSECRET"
	cfg.Layers = append(cfg.Layers,
		sim.Layer{Name: "org.secret.chat/.SecretActivity#7", Pace: sim.Every(20)},
		sim.Layer{Name: "Call from Secret\nSecret's number#8", Pace: sim.Every(20)},
		sim.Layer{Name: "SurfaceView[org.secret.video/org.secret.video.Main](BLAST)#9", Pace: sim.Every(30)})
	cfg.Tamper = func(args []string, out []byte) []byte {
		for command, more := range map[string]string{
			"ps": " 4242 org.secret.bank\n", "getprop": "[persist.sys.device_name]: [Secret's phone]\n[ro.boot.serialno]: [BOOTSECRET]\n",
			"-dump": "vendorOwner = Secret\n", "gfxinfo": "View hierarchy: Secret\n", "battery": "  battery_serial_number: SECRET9\n", "package": "    installerPackageName=org.secret.store\n",
			"thermalservice": "callback for org.secret.bank.Main on BOOTSECRET\n", "exit-info": "  description=stopped by org.secret.cleaner\n",
		} {
			if slices.Contains(args, command) {
				out = append(out, more...)
			}
		}
		return out
	}
	r := play{phone: cfg}.run(t, "doctor --save bug").wants(exitDone)
	files, _ := filepath.Glob("bug/*")
	for _, path := range files {
		data, _ := os.ReadFile(path)
		if leak := regexp.MustCompile(`(?i).*(secret|example\.chat).*`).Find(append(data, r.stdout...)); leak != nil {
			t.Errorf("%s has %q", path, leak)
		}
		if strings.HasSuffix(path, "ps.txt") && !strings.Contains(string(data), sim.Package) {
			t.Errorf("%s lacks the game", path)
		}
	}
	// The last dump is from a moment after the run.
	for path, frames := range map[string]float64{"bug": 235, "bug/timestats.txt": 243, "bug/latency.txt": 235} {
		offline(t, "report -o run.json "+path).wants(exitDone)
		s := saved(t)
		m, _ := s.Best()
		near(t, path+": frames", float64(m.Frames), frames, 2)
		near(t, path+": janky frames", float64(m.JankyFrames), 1, 0)
	}
	play{phone: cfg}.run(t, "doctor --save bug").wants(exitNoMeasure, "new or empty")
}

func TestDoctorSavesNoBacktrace(t *testing.T) {
	t.Chdir(t.TempDir())
	play{phone: ending(2*sec, sim.Layer{Exit: sim.Exception})}.run(t, "doctor --save bug").wants(exitDone)
	if kept := textOf(t, "bug/run.jsonl"); !strings.Contains(kept, `"crash"`) || strings.Contains(kept, "Shop.open") {
		t.Error(kept)
	}
}
