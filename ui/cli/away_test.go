package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"frametop/device/sim"
)

func TestAnAdvertIsNoHangAndNoOtherApp(t *testing.T) {
	t.Chdir(t.TempDir())
	phone := gameThat(nil).WithAdvert(sim.Advert{At: 15 * sec, Length: 12 * sec, Video: true, NewSurface: true})
	play{phone: phone}.run(t, "--duration 40s -o run.json --require app_changes<=0,missing_percent<40").
		wants(exitDone, "Good: 60 FPS", "away in "+sim.AdActivity)
}

func TestDoctorHidesTheAppInFront(t *testing.T) {
	t.Chdir(t.TempDir())
	phone := gameThat(nil)
	phone.Layers[0].Start = sec
	phone.Layers = append(phone.Layers, sim.Layer{Name: "none", Activity: "com.dating.app/.Chat", Stop: sec, Pace: sim.Every(1e6)})
	play{phone: phone}.run(t, "doctor --save out").wants(exitDone)
	files, _ := filepath.Glob("out/*")
	read := false
	for _, name := range files {
		read = read || strings.Contains(textOf(t, name), `"kind":"front"`)
		if strings.Contains(textOf(t, name), "dating") {
			t.Errorf("%s names the other app", name)
		}
	}
	if !read {
		t.Error("the activity in front was not read")
	}
}

func TestStacksAreOfTheAppThatHasTheFocus(t *testing.T) {
	t.Chdir(t.TempDir())
	phone := sim.Game(sim.Every(2))
	phone.Layers = append(phone.Layers, sim.Layer{Name: "SurfaceView[org.films/org.films.Watch](BLAST)#90", Start: -sec, Pace: sim.Every(1)})
	play{phone: phone}.run(t, "trace --stacks --duration 3s").wants(exitDone, "Sampling "+sim.Package)
}
