package life

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const unrealTime = "[2026.03.14-09.30.04:130][ 12]"

// sceneMessages all start the scene "boss".
var sceneMessages = []string{
	"frametop: boss",
	"frametop:   boss\nUnityEngine.Debug:Log(Object)",
	"LogTemp: frametop: boss",
	unrealTime + "LogTemp: Display: frametop: boss",
	unrealTime + "LogBlueprintUserMessages: [BP_X_C_0] frametop: boss",
	"LogBlueprintUserMessages: [Level Script 2] frametop: boss",
}

var wantedMessages = append([]string{
	"[800,0,com.example.game,0,Native crash,Segmentation fault,unknown,0,0]",
	"[0,7120,com.example.game:unity,900,cached]",
	"[0,7120,10234,com.example.game,activity,{}]",
	"[0,5123,41,com.example.game/.Main,app-request]",
	"Uploaded shader variant to the GPU driver: Sea (instance 0x1), pass: P, stage: all, keywords A, time: 41.5 ms",
	"Compiled shader: Sea, pass: P, stage: vertex",
	"Total: 13.1 ms (FindLiveObjects: 1.0 ms CreateObjectMapping: 2.0 ms)",
	"Unloading 7 unused Assets to reduce memory usage.\nTotal: 13.1 ms (FindLiveObjects: 1.0 ms)",
	unrealTime + "LogPSOHitching: Verbose: Runtime graphics PSO creation hitch (31.20 msec) for Fog",
	unrealTime + "LogLoad: Took 1.5 seconds to LoadMap(/Game/Dock)",
	"Background young concurrent mark compact GC freed 9MB AllocSpace bytes, 49% free, paused 20ms,500us total 300.1ms",
	"NativeAlloc concurrent copying GC freed 9(1MB) AllocSpace objects, 49% free, paused 20ms total 300.1ms",
}, sceneMessages...)

// otherMessages are typical of a phone's log, and about 100 bytes long.
var otherMessages = []string{
	"Skipped 31 frames!  The application may be doing too much work on its main thread, so it is slow now",
	"onSignalStrengthsChanged: subId=1 level=4 rsrp=-92 rsrq=-11 rssnr=14 cqi=2147483647 timingAdvance=12",
	"Inventory refreshed with 42 items for the player in slot 3, and the next refresh comes in 30 seconds",
	"UnityEngine.DebugLogHandler:Internal_Log(LogType, LogOption, String, Object) (at Runtime/Log.cs:104)",
	"type=1400 audit(0.0:812): avc: denied { read } for name=u:object_r:vendor_prop:s0 dev=tmpfs ino=2210",
	"[SurfaceView[com.example.game/.Main]#1(BLAST Consumer)1](id:1a2b00000001,api:1,p:7120) queue fps=60.0",
	"[0,com.example.game/com.example.game.MainActivity,performResume,RESUME_ACTIVITY,topResumedGained,12]",
	unrealTime + "LogStreaming: Display: Flushing async loaders for /Game/Maps/Harbor_01",
}

func TestTheFilterPassesOnlyWhatIsWanted(t *testing.T) {
	filter := regexp.MustCompile(wanted)
	for _, message := range wantedMessages {
		if !filter.MatchString(message) {
			t.Errorf("%q is lost", message)
		}
	}
	for _, message := range otherMessages {
		if filter.MatchString(message) {
			t.Errorf("%q passes", message)
		}
	}
}

func TestASceneStartsInEachEnginesWrapping(t *testing.T) {
	for _, message := range sceneMessages {
		firstLine, _, _ := strings.Cut(message, "\n")
		phone := &fakePhone{log: []string{"1000.5 7 7 I AnyTag: " + firstLine}}
		if got := phone.rounds(t, phone.watcher(), 2, false); got != "boss at 500ms;" {
			t.Errorf("%q: %q", message, got)
		}
	}
}

// BenchmarkLogFilter measures logcat's pattern with the library that a phone uses, on messages that do not match.
// The baseline is the pattern of release c9de891, which looks for its phrases anywhere in a message.
func BenchmarkLogFilter(b *testing.B) {
	const (
		linesPerSecond = 500
		baseline       = `frametop: |^\[\d+,\d+,(\d+,)?[A-Za-z]\w*\.[\w.:]+,|` +
			`shader variant to the GPU|^Compiled shader: |PSO creation hitch|FindLiveObjects|seconds to LoadMap|GC freed `
	)
	program := filepath.Join(b.TempDir(), "search")
	compile := exec.CommandContext(b.Context(), "clang++", "-O2", "-stdlib=libc++", "-o", program, "testdata/search.cc")
	if out, err := compile.CombinedOutput(); err != nil {
		b.Skipf("it needs clang++ and libc++: %v\n%s", err, out)
	}
	if matches, _ := search(b, program, wanted, wantedMessages); matches != len(wantedMessages) {
		b.Fatalf("libc++ passes %d of the %d wanted messages", matches, len(wantedMessages))
	}
	var cost, baselineCost float64
	for b.Loop() { // in turns, so that a busy computer slows both alike
		_, micros := search(b, program, wanted, otherMessages)
		cost += micros / 1e6
		_, micros = search(b, program, baseline, otherMessages)
		baselineCost += micros / 1e6
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1e6*cost/float64(b.N), "µs/line")
	b.ReportMetric(1e6*baselineCost/float64(b.N), "baseline-µs/line")
	b.ReportMetric(100*linesPerSecond*cost/float64(b.N), "%core")
	b.ReportMetric(cost/baselineCost, "of-baseline")
}

// search runs testdata/search.cc. It returns how many messages match, and the microseconds for each.
func search(b *testing.B, program, pattern string, messages []string) (matches int, micros float64) {
	b.Helper()
	const rounds = "200"
	cmd := exec.CommandContext(b.Context(), program, pattern, rounds)
	cmd.Stdin = strings.NewReader(strings.Join(messages, "\x00"))
	out, err := cmd.Output()
	if err == nil {
		_, err = fmt.Sscan(string(out), &matches, &micros)
	}
	if err != nil {
		b.Fatal(err)
	}
	return matches, micros
}
