package sim

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// Activities for an Advert, or a Layer.
const (
	// AdActivity is an advertising library's, in the game's own package.
	AdActivity = Package + "/com.google.android.gms.ads.AdActivity"
	// Home is the phone's home screen.
	Home = "com.android.launcher3/.Launcher"
)

// Advert is an activity that comes in front of the game, which draws nothing meanwhile. It may be any app's.
type Advert struct {
	At, Length time.Duration // of the game's silence
	Activity   string        // default: AdActivity
	Video      bool          // it draws into a SurfaceView, and not into its window
	Pace       Pace          // of its layer; default: Every(2)
	NewSurface bool          // the game returns on one
	// Hang is how long the game is silent in front before it is left, and Resume how long after it is back. Each is 200 ms by default.
	Hang, Resume time.Duration
}

// WithAdvert returns the phone with an advert in its game, which is its first layer. Adverts must be added in order of time.
func (c Config) WithAdvert(ad Advert) Config {
	const transition = 200 * time.Millisecond
	c.Layers = slices.Clone(c.Layers)
	game := &c.Layers[c.lastSurfaceOfGame()]
	back := ad.At + ad.Length
	if ad.NewSurface {
		resumed := *game
		name, _, _ := strings.Cut(game.Name, "#")
		resumed.Name = fmt.Sprintf("%s#%d", name, 600+len(c.Layers))
		resumed.Start = back
		*game = Layer{
			Name: game.Name, Start: game.Start, Stop: ad.At, Pace: game.Pace, Vote: game.Vote, Tokens: game.Tokens,
			Toolkit: game.Toolkit, InTextureView: game.InTextureView, UID: game.UID, Cost: game.Cost, DropAt: game.DropAt, Log: game.Log,
		}
		c.Layers = append(c.Layers, resumed)
	} else {
		*game = game.silent(ad.At, back)
	}

	shown := Layer{
		Start:    ad.At + cmp.Or(ad.Hang, transition),
		Stop:     back - cmp.Or(ad.Resume, transition),
		Pace:     ad.Pace,
		Activity: cmp.Or(ad.Activity, AdActivity),
	}
	if shown.Pace == nil {
		shown.Pace = Every(2)
	}
	pkg, _, _ := strings.Cut(shown.Activity, "/")
	name := strings.Replace(shown.Activity, "/.", "/"+pkg+".", 1)
	if ad.Video {
		name = "SurfaceView[" + name + "](BLAST)"
	}
	shown.Name = fmt.Sprintf("%s#%d", name, 600+len(c.Layers))
	c.Layers = append(c.Layers, shown)
	return c
}

// lastSurfaceOfGame is the index of the first layer, or of the last that continues it.
func (c Config) lastSurfaceOfGame() (last int) {
	name, _, _ := strings.Cut(c.Layers[0].Name, "#")
	for i, l := range c.Layers {
		if strings.HasPrefix(l.Name, name+"#") {
			last = i
		}
	}
	return last
}

// silent makes the frame that begins between two times last until the second.
func (l Layer) silent(from, to time.Duration) Layer {
	pace := l.Pace
	l.Pace = func(n int, at, period time.Duration, r *rand.Rand) int {
		if at >= from && at < to-period {
			return int((to - at + period/2) / period)
		}
		return pace(n, at, period, r)
	}
	return l
}

// resumed returns the activities in front, the one with the focus first.
// The game is in front for as long as it lives, even if it hangs, unless it closes its activity or another comes.
func (p *Phone) resumed() []string {
	under := Home
	if p.gameIsOpen() {
		under = activity
	}
	var top *surface
	for _, s := range p.surfaces {
		isUp := s.Activity != "" && p.now >= s.Start && (s.Stop == 0 || p.now < s.Stop)
		if isUp && (top == nil || s.Start >= top.Start) {
			top = s
		}
	}
	switch {
	case top == nil:
		return []string{under}
	case top.SplitScreen:
		return []string{top.Activity, under}
	}
	return []string{top.Activity}
}

func (p *Phone) gameIsOpen() bool {
	closed := func(s *surface) bool { return s.Finishes && s.stopped() && s.Stop >= p.life.began }
	return p.living() != nil && !slices.ContainsFunc(p.surfaces, closed)
}

// activities prints each task's resumed activity, and then the one that has the focus.
func (p *Phone) activities() (out []byte) {
	resumed := p.resumed()
	ofTask := "topResumedActivity="
	if p.cfg.Android <= 12 {
		ofTask = "mResumedActivity: "
	}
	for task, name := range slices.Backward(resumed) {
		out = fmt.Appendf(out, "  * Task{9b1 #%d type=standard U=0 visible=true}\n", 41+task)
		out = fmt.Appendf(out, "    %sActivityRecord{5d2 u0 %s t%d}\n", ofTask, name, 41+task)
	}
	// The game's activity is listed behind another one too.
	if p.gameIsOpen() {
		out = fmt.Appendf(out, "    * Hist  #0: ActivityRecord{5d2 u0 %s t41}\n", activity)
	}
	return fmt.Appendf(out, "  ResumedActivity: ActivityRecord{5d2 u0 %s t41}\n", resumed[0])
}
