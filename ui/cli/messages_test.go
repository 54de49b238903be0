package cli

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"frametop/device/sim"
)

// filesWithSecret lists the files in the current folder that hold the message of a crash.
func filesWithSecret(t *testing.T) (names []string) {
	t.Helper()
	err := filepath.WalkDir(".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && strings.Contains(textOf(t, path), sim.Secret) {
			names = append(names, filepath.ToSlash(path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func (r outcome) showsSecret() bool { return strings.Contains(r.stdout+r.stderr, sim.Secret) }

func TestNoCommandKeepsTheMessageOfACrash(t *testing.T) {
	for _, how := range []sim.Layer{{Exit: sim.Exception}, {Exit: sim.NativeCrash}, {ANRAt: sec, Exit: 6}} {
		for _, line := range []string{
			"--duration 6s --record r.jsonl -o r.json -o r.html -o r.md -o r.xml" + rate,
			"trace --duration 6s --record r.jsonl -o r.json",
			"doctor --duration 6s --save bug",
			benchLine + "--runs 1 --duration 6s",
		} {
			t.Chdir(t.TempDir())
			cfg := ending(3*sec, how)
			if strings.HasPrefix(line, "bench") {
				cfg = launching(func(_ int, game *sim.Layer) { *game = ending(3*sec, how).Layers[0] })
			}
			got := play{phone: cfg}.run(t, line)
			if files := filesWithSecret(t); got.showsSecret() || files != nil || got.code == exitUsage {
				t.Errorf("%s, exit reason %d: the message is in %q, or in\n%s%s", line, how.Exit, files, got.stdout, got.stderr)
			}
		}
	}
}

func TestCrashMessagesNeedTheirFlagEachTime(t *testing.T) {
	t.Chdir(t.TempDir())
	crashing := func() play { return play{phone: ending(3*sec, sim.Layer{Exit: sim.Exception})} }
	crashing().run(t, "--duration 6s --record r.jsonl -o r.json --crash-messages").wants(exitDone, sim.Secret)
	crashing().run(t, "doctor --duration 6s --save bug --crash-messages")
	if got := strings.Join(filesWithSecret(t), " "); got != "bug/run.jsonl r.json r.jsonl" {
		t.Errorf("the message is in %s", got)
	}
	for _, line := range []string{"report r.json", "report r.jsonl", "report r.json --from 1s", "compare r.json r.jsonl --format json"} {
		if got := offline(t, line).wants(exitDone, "java.lang.IllegalStateException", "Shop.open(Shop.java:7)"); got.showsSecret() {
			t.Errorf("%s shows the message", line)
		}
		offline(t, line+" --crash-messages").wants(exitDone, sim.Secret)
	}
}

func TestDoctorTakesNoLoggedLineForLogcatsFault(t *testing.T) {
	t.Chdir(t.TempDir())
	cfg := gameThat(nil)
	cfg.NoLog = true
	cfg = replacing(cfg, "logcat", "^", "1.0 7 7 E Unity: logcat is off for "+sim.Secret+"\n")
	if got := (play{phone: cfg}).run(t, "doctor").wants(exitDone, "logcat: Permission denied"); got.showsSecret() {
		t.Error(got.stdout)
	}
}
