package cli

import (
	"testing"
	"time"

	"frametop/device/sim"
)

// blankLoad is a loading screen that draws nothing for some seconds.
func blankLoad(fromS, seconds time.Duration) sim.Scene {
	return sim.Scene{Name: "loading", From: fromS * sec, Pace: sim.Every(int(60 * seconds)), Cost: sim.Light}
}

func TestABudgetThatChecksNothingDoesNotPass(t *testing.T) {
	t.Chdir(t.TempDir())
	const phone = `"Demo phone" with the serial "DEMO1"`
	play{phone: gameThat(nil)}.run(t, "--duration 5s -o run.json").wants(exitDone)
	for _, budget := range []string{"[[rule]]\nphones = ['Pixle 8']\nrequire = 'avg_fps>=55'", "ignore = ['loading']"} {
		writeFile(t, "b.toml", budget)
		offline(t, "report run.json --budget b.toml --format junit").wants(exitUsage, "has no condition", phone, `errors="1"`)
		offline(t, "compare run.json run.json --budget b.toml").wants(exitUsage, phone)
		offline(t, "report run.json --budget b.toml --require avg_fps>=55").wants(exitDone, "PASS")
		play{phone: gameThat(nil)}.run(t, "--duration 5s -o kept.json --budget b.toml").wants(exitUsage, phone, "Wrote kept.json")
		if took := (play{phone: gameThat(nil)}).run(t, benchLine+"--budget b.toml").wants(exitUsage, phone).took; took > 5*sec {
			t.Errorf("the benchmark ran for %v before it said so", took)
		}
	}

	writeFile(t, "b.toml", "max_regression = 'avg_fps=3%'")
	offline(t, "report run.json --budget b.toml").wants(exitUsage, "NOT CHECKED avg_fps=3%", "there is no base")
	offline(t, "compare run.json run.json --budget b.toml").wants(exitDone, "PASS avg_fps=3%")

	writeFile(t, "b.toml", "max_regression = 'avg_fps=3%'\nrequire = 'avg_fps>=55'")
	offline(t, "report run.json --budget b.toml --format junit").wants(exitDone, "NOT CHECKED avg_fps=3%", `skipped="1"`, "<skipped")
	play{phone: gameThat(nil)}.run(t, benchLine+"--runs 1 --duration 5s --budget b.toml").
		wants(exitDone, "NOT CHECKED avg_fps=3%", "avg_fps=3% was not checked")
}

func TestALaterRuleReplacesOnlyItsOwnFigures(t *testing.T) {
	t.Chdir(t.TempDir())
	at30 := scenes(sim.Machine{}, scene("menu", 0, 2, sim.Light), scene("boss", 4, 2, sim.Light))
	play{phone: at30}.run(t, "--duration 10s -o run.json --record run.jsonl").wants(exitDone)
	const top = "require = 'avg_fps>=55'\n[[rule]]\nphones = ['Demo*']\n"
	for _, c := range []struct {
		budget, flags string
		code          int
		line          string
	}{
		{budget: top + "require = 'max_ms<=100'", code: exitMissed, line: "FAIL avg_fps>=55"},
		{budget: top + "require = 'avg_fps>=29'", code: exitDone, line: "PASS avg_fps>=29"},
		{budget: top + "require = ''", flags: "--require max_ms<=100", code: exitDone, line: "PASS max_ms<=100"},
		{budget: top + "require = 'max_ms<=100'", flags: "--require avg_fps>=29", code: exitDone, line: "PASS max_ms<=100"},
		{budget: "target_fps = 30\nrequire = 'janky_percent<=1'", code: exitDone, line: "PASS janky_percent"},
		{budget: "target_fps = 30\nrequire = 'janky_percent<=1'", flags: "--target-fps 60", code: exitMissed, line: "is 100"},
		{budget: "[[rule]]\nscene = 'boss'\ntarget_fps = 30\nrequire = 'janky_percent<=1'", flags: "--target-fps 60", code: exitMissed, line: "is 100"},
	} {
		writeFile(t, "b.toml", c.budget)
		for _, command := range []string{"report run.jsonl", "report run.json", "compare run.json run.json"} {
			offline(t, command+" --budget b.toml "+c.flags).wants(c.code, c.line)
		}
	}
}

func TestIgnoringASceneExcusesNoHang(t *testing.T) {
	menu := scene("menu", 0, 1, sim.Light)
	for name, c := range map[string]struct {
		scenes []sim.Scene
		code   int
		says   string
	}{
		"a load that ends":           {[]sim.Scene{menu, blankLoad(5, 20), scene("boss", 25, 1, sim.Light)}, exitDone, "PASS"},
		"a run that ends in one":     {[]sim.Scene{menu, scene("loading", 45, 4, sim.Light)}, exitDone, "PASS"},
		"a hang to the end":          {[]sim.Scene{menu, blankLoad(5, 100)}, exitMissed, "drew nothing in a scene that is left out"},
		"a later hang to the end":    {[]sim.Scene{menu, blankLoad(45, 100)}, exitMissed, "drew nothing in a scene that is left out"},
		"a hang that ends late":      {[]sim.Scene{menu, blankLoad(2, 55), scene("boss", 57, 1, sim.Light)}, exitMissed, "FAIL missing"},
		"two hangs":                  {[]sim.Scene{menu, blankLoad(2, 26), scene("boss", 54, 1, sim.Light)}, exitMissed, "FAIL missing"},
		"a run that ends in a stall": {[]sim.Scene{menu, blankLoad(58, 3)}, exitDone, "PASS"},
		"a spinner to the end":       {[]sim.Scene{menu, scene("loading", 5, 1, sim.Light)}, exitMissed, "ended in a scene that is left out"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			writeFile(t, "b.toml", "ignore = ['loading']\nrequire = 'avg_fps>=55'")
			live := play{phone: scenes(sim.Machine{}, c.scenes...)}
			live.run(t, "--duration 60s -o run.json --record all.jsonl --budget b.toml").wants(c.code, c.says)
			offline(t, "report all.jsonl --budget b.toml -o part.json").wants(c.code, c.says)
			offline(t, "report all.jsonl --budget b.toml --from 1s").wants(c.code, c.says)
			offline(t, "report run.json --budget b.toml").wants(c.code, c.says)
			offline(t, "report part.json --budget b.toml").wants(c.code, c.says)
			offline(t, "compare run.json run.json --budget b.toml").wants(c.code, c.says)
		})
	}
}

func TestTrimmingForgivesASlowRunButNoFreeze(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, long := range map[string]map[int]int{"good": nil, "frozen": {100: 240, 400: 240}, "hung": {100: 400}, "slow": {100: 30, 200: 30}} {
		play{phone: gameThat(long)}.run(t, "--duration 20s -o "+name+".json").wants(exitDone)
	}
	for _, name := range []string{"a", "b", "c", "d"} {
		offline(t, "report good.json -o "+name+".json").wants(exitDone)
	}
	const four = "a.json,b.json,c.json,d.json,"
	compared := func(base, next, limit string) outcome {
		return offline(t, "compare --base "+four+base+".json --new "+four+next+".json --max-regression "+limit)
	}
	compared("good", "frozen", "frozen_frames=0").wants(exitMissed, "FAIL frozen_frames=0", "2 in a new run that froze")
	compared("good", "frozen", "avg_fps=3%").wants(exitMissed, "FAIL avg_fps=3%")
	compared("good", "hung", "max_ms=10% --require missing_percent<=50").wants(exitMissed, "FAIL max_ms=10%")
	compared("good", "frozen", "frozen_frames=2").wants(exitDone)
	compared("frozen", "frozen", "frozen_frames=0").wants(exitDone)
	compared("good", "slow", "avg_fps=3%,max_ms=10%").wants(exitDone)
}

func TestABudgetThatIsWrittenWronglySaysWhatToWrite(t *testing.T) {
	t.Chdir(t.TempDir())
	for budget, want := range map[string]string{
		`ignore = "loading"`:          `line 1: write it like this: ignore = ["loading"]`,
		`require = ["avg_fps>=55"]`:   `line 1: write it like this: require = "`,
		`require = avg_fps>=55`:       `a line looks like this: require = "`,
		`require = "avg_fsp>=55"`:     `unknown figure "avg_fsp"`,
		"[[rule]]\nphones = 'Pixel'":  `line 2: write it like this: phones = ["`,
		"[[rule]]\ntarget_fps = '30'": `line 2: write it like this: target_fps = 30`,
	} {
		writeFile(t, "b.toml", budget)
		offline(t, "report run.json --budget b.toml").wants(exitUsage, want)
	}
}
