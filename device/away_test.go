package device_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"frametop/device"
	"frametop/device/link"
	"frametop/device/sim"
	"frametop/device/source"
	"frametop/stats/result"
	"frametop/stats/sample"
	"frametop/ui/live"
)

const (
	offer   = sim.Package + "/net.gull.Offer" // an advert that its name does not give away
	browser = "org.browser/.Main"
	films   = "org.films/.Watch"
)

// watched is a run with the readings of the activity in front.
type watched struct {
	result.Summarized
	reads int
}

// watch measures for 40 s, unless the trial says otherwise, and checks that the recording agrees. look sees the run as it goes.
func (tr trial) watch(t *testing.T, look func(live.State)) (w watched) {
	t.Helper()
	var file bytes.Buffer
	synctest.Test(t, func(t *testing.T) {
		poll := tr.poll
		poll.Interval = max(poll.Interval, 500*ms)
		poll.Duration = max(poll.Duration, 40*sec)
		poll.Clock = link.WallClock{}
		phone := sim.New(tr.phone, poll.Clock)
		r, err := live.NewMonitor(phone, poll, sample.Options{Source: sample.FromSimulator, Warmup: poll.Warmup}, &file)
		if err != nil {
			t.Fatal(err)
		}
		for at, do := range tr.at {
			defer time.AfterFunc(at, func() { do(phone, nil) }).Stop()
		}
		if look != nil {
			r.AfterEachRound(func() { look(r.State(false)) })
		}
		if err := r.Measure(t.Context()); err != nil {
			t.Fatal(err)
		}
		if w.Summarized, err = r.Report(); err != nil {
			t.Fatal(err)
		}
	})
	w.reads = bytes.Count(file.Bytes(), []byte(`"kind":"front"`))
	again, err := source.Load(bytes.NewReader(file.Bytes()), sample.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if fmt.Sprint(rounded(again.Run.Away)) != fmt.Sprint(rounded(w.Run.Away)) || *again.Summary.Layer.Name != *w.Summary.Layer.Name {
		t.Errorf("the run was away %v, and its recording %v", w.Run.Away, again.Run.Away)
	}
	return w
}

func rounded(all []result.Away) (out []away) {
	for _, a := range all {
		out = append(out, away{from: a.From.Round(10 * ms), to: a.To.Round(10 * ms), activity: a.Activity})
	}
	return out
}

type away struct {
	from, to time.Duration
	activity string
}

func (w *watched) wantsAway(t *testing.T, within time.Duration, want ...away) {
	t.Helper()
	got := rounded(w.Run.Away)
	if !slices.EqualFunc(got, want, func(a, b away) bool {
		return (a.from-b.from).Abs() <= within && (a.to-b.to).Abs() <= within && a.activity == b.activity
	}) {
		t.Errorf("away %v, want %v within %v", fmt.Sprintf("%+v", got), want, within)
	}
}

func (w *watched) wantsTheGame(t *testing.T) {
	t.Helper()
	if s := &w.Summary; !strings.Contains(*s.Layer.Name, "MainActivity") || s.Handover != nil {
		t.Errorf("%s is followed, after %+v", *s.Layer.Name, s.Handover)
	}
}

func evenGame() sim.Config { return sim.Game(sim.Every(1)) }

func TestAnAdvertIsTimeAway(t *testing.T) {
	for _, activity := range []string{sim.AdActivity, offer, browser} {
		for _, length := range []time.Duration{1500 * ms, 4 * sec, 22 * sec} {
			for i := range 8 {
				ad := sim.Advert{At: 5*sec + time.Duration(i)*130*ms, Length: length, Activity: activity, NewSurface: i&1 != 0, Video: i&2 != 0}
				cfg := evenGame().WithAdvert(ad)
				within := 50 * ms
				if i&4 != 0 {
					cfg.Android = 11
					cfg.LatencyRows = 0
					within = 200 * ms
				}
				t.Run(fmt.Sprint(activity, length, i), func(t *testing.T) {
					w := trial{phone: cfg}.watch(t, nil)
					w.wantsTheGame(t)
					w.wantsAway(t, within, away{from: ad.At, to: ad.At + length, activity: activity})
				})
			}
		}
	}
}

func TestOnlyTheTimeBehindAnotherActivityIsAway(t *testing.T) {
	ad := func(change func(*sim.Advert)) sim.Config {
		a := sim.Advert{At: 10 * sec, Length: 15 * sec}
		change(&a)
		return evenGame().WithAdvert(a)
	}
	plain := func(*sim.Advert) {}
	stopped := func(exit int, then ...sim.Layer) sim.Config {
		cfg := evenGame()
		cfg.Layers[0].Stop = 10 * sec
		cfg.Layers[0].Exit = exit
		cfg.Layers = append(cfg.Layers, then...)
		return cfg
	}
	over := func(activity string, from, to time.Duration) sim.Layer {
		return sim.Layer{Name: activity + "#5", Activity: activity, Start: from, Stop: to, Pace: sim.Every(1e6)}
	}
	answering := func(cfg sim.Config, answer func(string) string) sim.Config {
		cfg.Tamper = func(args []string, out []byte) []byte {
			if slices.Contains(args, "activities") {
				return []byte(answer(string(out)))
			}
			return out
		}
		return cfg
	}
	alias := func(text string) string { return strings.ReplaceAll(text, ".MainActivity", ".IconAlias") }
	split := over(films, 10*sec, 0)
	split.SplitScreen = true
	restarted := sim.Layer{Name: strings.Replace(sim.GameLayer, "#214", "#300", 1), Start: 20 * sec, Pace: sim.Every(1)}
	killedLater := evenGame().WithAdvert(sim.Advert{At: 10 * sec, Length: time.Hour, Activity: browser, Pace: sim.Every(1e6)})
	unplug := func(is bool) func(*sim.Phone, *device.Poller) {
		return func(p *sim.Phone, _ *device.Poller) { p.SetUnplugged(is) }
	}
	forceStop := func(p *sim.Phone, _ *device.Poller) { p.Exec(link.NewCommand("am", "force-stop", sim.Package)) }
	type script = map[time.Duration]func(*sim.Phone, *device.Poller)

	for name, c := range map[string]struct {
		trial
		want []away
	}{
		"a hang in front":      {trial: trial{phone: stopped(0)}},
		"a hang, left later":   {trial{phone: ad(func(a *sim.Advert) { a.Hang = 3 * sec })}, []away{{13 * sec, 25 * sec, sim.AdActivity}}},
		"a short hang, left":   {trial{phone: ad(func(a *sim.Advert) { a.Hang = 1700 * ms })}, []away{{11700 * ms, 25 * sec, sim.AdActivity}}},
		"a hang on its return": {trial{phone: ad(func(a *sim.Advert) { a.Resume = 3 * sec })}, []away{{10 * sec, 22 * sec, sim.AdActivity}}},
		"a slow resume":        {trial{phone: ad(func(a *sim.Advert) { a.Resume = 900 * ms })}, []away{{10 * sec, 25 * sec, sim.AdActivity}}},
		"never resumed":        {trial{phone: stopped(0, over(browser, 10*sec, 20*sec))}, []away{{10 * sec, 20 * sec, browser}}},
		"to the end":           {trial{phone: stopped(0, over(sim.Home, 10*sec, 0))}, []away{{10 * sec, 40 * sec, sim.Home}}},
		"one after another": {
			trial{phone: stopped(0, over(offer, 10*sec, 20*sec), over(browser, 20*sec, 0))},
			[]away{{10 * sec, 20 * sec, offer}, {20 * sec, 40 * sec, browser}},
		},
		"a crash":                    {trial: trial{phone: stopped(sim.NativeCrash)}},
		"an exit and a restart":      {trial: trial{phone: stopped(sim.OwnExit, restarted)}},
		"an exit in the warm-up":     {trial: trial{phone: stopped(sim.OwnExit, restarted), poll: device.Config{Warmup: 15 * sec}}},
		"stopped in the background":  {trial{phone: killedLater, at: script{20 * sec: forceStop}}, []away{{10 * sec, 20 * sec, browser}}},
		"a hang in a split screen":   {trial: trial{phone: stopped(0, split)}},
		"a phone that does not say":  {trial: trial{phone: answering(ad(plain), func(string) string { return "" })}},
		"a hang under another name":  {trial: trial{phone: answering(stopped(0), alias)}},
		"an advert for another name": {trial{phone: answering(ad(plain), alias)}, []away{{10 * sec, 25 * sec, sim.AdActivity}}},
		"across the warm-up":         {trial{phone: ad(plain), poll: device.Config{Warmup: 15 * sec}}, []away{{0, 10 * sec, sim.AdActivity}}},
		"slow polls":                 {trial{phone: ad(plain), poll: device.Config{Interval: sec}}, []away{{10 * sec, 25 * sec, sim.AdActivity}}},
		"an outage": {
			trial{phone: ad(plain), at: script{14100 * ms: unplug(true), 19 * sec: unplug(false)}},
			[]away{{10 * sec, 14 * sec, sim.AdActivity}, {19500 * ms, 25 * sec, sim.AdActivity}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := c.watch(t, nil)
			w.wantsTheGame(t)
			w.wantsAway(t, 650*ms, c.want...)
		})
	}
}

func TestTheScreenKnowsOfAnAdvertWhileItLasts(t *testing.T) {
	cfg := evenGame().WithAdvert(sim.Advert{At: 5 * sec, Length: 30 * sec, Video: true, Pace: sim.Every(1), NewSurface: true})
	trial{phone: cfg}.watch(t, func(s live.State) {
		now := s.Timeline.End
		if now < 6500*ms || now > 35*sec {
			return
		}
		if all := s.Run.Away; len(all) != 1 || now-all[0].To > 50*ms {
			t.Fatalf("at %v, away %v", now, all)
		}
	})
}

func TestTheActivityIsReadOnlyAsNeeded(t *testing.T) {
	hung := evenGame()
	hung.Layers[0].Stop = 10 * sec
	mute := hung
	mute.Tamper = func(args []string, out []byte) []byte {
		if slices.Contains(args, "activities") {
			return nil
		}
		return out
	}
	beside := evenGame()
	beside.Layers = append(beside.Layers, video(0))
	const length = 10 * time.Minute
	for name, c := range map[string]struct {
		trial
		least, most int
	}{
		"steady play":     {trial{phone: evenGame()}, 1, 1},
		"an advert":       {trial{phone: evenGame().WithAdvert(sim.Advert{At: 5 * sec, Length: 30 * sec})}, 29, 33},
		"a video beside":  {trial{phone: beside}, 2, 18},
		"a hang":          {trial{phone: hung}, 100, 170},
		"no answers":      {trial{phone: mute}, 2, 18},
		"histograms only": {trial{phone: hung, poll: device.Config{HistogramsOnly: true}}, 0, 0},
	} {
		c.poll.Duration = length
		if got := c.watch(t, nil).reads; got < c.least || got > c.most {
			t.Errorf("%s: %d readings, want %d to %d", name, got, c.least, c.most)
		}
	}
}

func TestAnAdvertDoesNotKeepTheChoice(t *testing.T) {
	for _, activity := range []string{sim.AdActivity, offer} {
		for i := range 8 {
			cfg := evenGame()
			if i&1 != 0 { // the game draws into its window
				cfg.Layers = cfg.Layers[:2]
				cfg.Layers[0].Name = "VRI-" + sim.Package + "/" + sim.Package + ".MainActivity#9"
			}
			ad := sim.Advert{At: 2 * sec, Length: 35 * sec, Activity: activity, Video: i&2 != 0, Pace: sim.Every(1), NewSurface: true}
			tr := trial{phone: cfg.WithAdvert(ad)}
			want := away{from: 2 * sec, to: 37 * sec, activity: activity}
			if i&4 != 0 {
				ad.Length += 20 * sec
				tr = trial{phone: cfg.WithAdvert(ad), poll: device.Config{Warmup: 20 * sec}}
				want.from = 0
			}
			t.Run(fmt.Sprint(activity, i), func(t *testing.T) {
				w := tr.watch(t, nil)
				w.wantsTheGame(t)
				w.wantsAway(t, 100*ms, want)
				if frames := w.Summary.Exact.Frames; frames < 170 {
					t.Errorf("%d frames have timestamps", frames)
				}
			})
		}
	}
}

func TestAMenuThatComesBackIsNoGame(t *testing.T) {
	const menu = sim.Package + "/" + sim.Package + ".Menu"
	cfg := evenGame()
	cfg.Layers = cfg.Layers[:1]
	cfg.Layers[0].Start = 3 * sec
	cfg.Layers[0].Stop = 35 * sec
	cfg.Layers = append(cfg.Layers,
		sim.Layer{Name: menu + "#1", Activity: menu, Stop: 3 * sec, Pace: sim.Every(1)},
		sim.Layer{Name: menu + "#2", Activity: menu, Start: 35 * sec, Pace: sim.Every(1)})
	new(trial{phone: cfg}.watch(t, nil)).wantsTheGame(t)
}

// video is another app's, and has no activity in front.
func video(start time.Duration) sim.Layer {
	return sim.Layer{Name: "SurfaceView[org.films/org.films.Watch](BLAST)#90", Start: start, Pace: sim.Every(1)}
}

func TestTheFocusSettlesTheChoice(t *testing.T) {
	inFront := func(activity string, until time.Duration) sim.Layer {
		return sim.Layer{Name: strings.Replace(activity, "/.", "/x.", 1) + "#3", Activity: activity, Start: -sec, Stop: until, Pace: sim.Every(2)}
	}
	slowToSay := func(args []string) time.Duration {
		if slices.Contains(args, "activities") {
			return 1200 * ms
		}
		return 0
	}
	for name, c := range map[string]struct {
		start    time.Duration // of the game, which is slower than the others
		others   []sim.Layer
		delay    func([]string) time.Duration
		handover bool
	}{
		"a video beside":               {others: []sim.Layer{video(-sec)}},
		"a video that begins later":    {others: []sim.Layer{video(2 * sec)}},
		"a video as the game loads":    {start: 900 * ms, others: []sim.Layer{video(-sec)}},
		"a slow answer":                {others: []sim.Layer{video(-sec)}, delay: slowToSay},
		"from the home screen":         {start: 9 * sec, others: []sim.Layer{inFront(sim.Home, 8*sec)}},
		"from there, with a video":     {start: 9 * sec, others: []sim.Layer{inFront(sim.Home, 8*sec), video(-sec)}},
		"from a browser":               {start: 9 * sec, others: []sim.Layer{inFront(browser, 8*sec)}},
		"from a browser, with video":   {start: 9 * sec, others: []sim.Layer{inFront(browser, 8*sec), video(-sec)}},
		"from a video that plays on":   {start: 9 * sec, others: []sim.Layer{inFront(films, 8*sec), video(-sec)}, handover: true},
		"behind a dialog at its start": {others: []sim.Layer{inFront("com.android.permissioncontroller/.Grant", 8*sec)}},
	} {
		t.Run(name, func(t *testing.T) {
			cfg := sim.Game(sim.Every(3))
			cfg.Layers = append(cfg.Layers[:2], c.others...)
			cfg.Layers[0].Start = c.start
			cfg.Delay = c.delay
			w := trial{phone: cfg}.watch(t, nil)
			s := &w.Summary
			if *s.Layer.Name != sim.GameLayer || (s.Handover != nil) != c.handover || len(w.Run.Away) > 0 {
				t.Errorf("%s is followed, after %+v; away %v", *s.Layer.Name, s.Handover, w.Run.Away)
			}
			if s.Exact == nil || s.Exact.Frames < s.Timestats.Frames*9/10 {
				t.Errorf("timestamps are missing")
			}
		})
	}
}

func TestAVideoDoesNotPassForAGameThatHangs(t *testing.T) {
	cfg := evenGame()
	cfg.Layers[0].Stop = 3 * sec
	cfg.Layers = append(cfg.Layers, video(0))
	w := trial{phone: cfg}.watch(t, nil)
	w.wantsTheGame(t)
	w.wantsAway(t, 0)
}
