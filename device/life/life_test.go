package life

import (
	"context"
	"fmt"
	"testing"
	"time"

	"frametop/device/link"
	"frametop/stats/sample"
)

// fakePhone starts its run at the epoch's second 1000.
type fakePhone struct {
	now     time.Duration
	setBy   time.Duration // how far its clock has been set since
	exits   string
	log     []string
	refuses bool // every logcat ends at once
	logcats int
}

var runStart = time.Unix(1, 0)

func (p *fakePhone) Now() time.Time                       { return runStart.Add(p.now) }
func (p *fakePhone) After(time.Duration) <-chan time.Time { return nil }
func (p *fakePhone) Close()                               {}

func (p *fakePhone) watcher() *Watcher {
	return NewWatcher(p, &link.RunClock{Clock: p, Start: runStart, End: link.Never}, Options{FollowLog: true, Scenes: true})
}

func (p *fakePhone) Run(_ context.Context, cmd link.Command) (link.Reply, error) {
	replies := map[string]string{"sh": epochText(p.wallClock()), "date": "+0000", "dumpsys": "PROCESS EXIT INFO\n" + p.exits}
	return link.Reply{Output: []byte(replies[cmd.Args[0]])}, nil
}

func (p *fakePhone) wallClock() time.Duration { return 1000*time.Second + p.setBy + p.now }

func (p *fakePhone) Stream(link.Command) (link.Stream, error) {
	p.logcats++
	return p, nil
}

func (p *fakePhone) Lines() (lines []string, ended bool) {
	if p.refuses {
		return []string{"logcat: Permission denied"}, true
	}
	lines, p.log = p.log, nil
	return lines, false
}

func killedForMemory(clock, process string, uid, importance int) string {
	return fmt.Sprintf("ApplicationExitInfo #0:\n timestamp=1970-01-01 %s\n pid=7 realUid=%d process=%s reason=3 status=9 importance=%d\n", clock, uid, process, importance)
}

// rounds reads once a second, and returns the scenes and the ends that were told.
func (p *fakePhone) rounds(t *testing.T, w *Watcher, n int, silent bool) (told string) {
	t.Helper()
	for range n {
		var s sample.Sample
		p.now += time.Second
		game := sample.Watch{Package: "a.b", UID: 10100, Silent: silent}
		w.Collect(game, &s)
		w.Ask(t.Context())
		w.Collect(game, &s)
		for _, e := range s.Events {
			if e.Kind == sample.EventScene {
				told += fmt.Sprint(e.Text, " at ", e.Since, ";")
			}
		}
		for _, d := range s.Deaths {
			told += fmt.Sprint(d.Reason, " at ", d.At)
		}
	}
	return told
}

func TestAndroidIsAskedWhyTheLayerStopped(t *testing.T) {
	const second2, inFront, cached = "00:16:42.000", 100, 400
	for name, c := range map[string]struct{ exits, want string }{
		"the game":            {killedForMemory(second2, "a.b", 10100, inFront), "low-memory at 2s"},
		"another user's copy": {killedForMemory(second2, "a.b", 1010100, inFront), ""},
		"an idle helper":      {killedForMemory(second2, "a.b:push", 10100, cached), ""},
		"before the run":      {killedForMemory("00:16:39.000", "a.b", 10100, inFront), ""},
	} {
		phone := &fakePhone{exits: c.exits}
		w := phone.watcher()
		if got := phone.rounds(t, w, 3, false) + "|" + phone.rounds(t, w, 5, true); got != "|"+c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestAProcessThatWasSeenToGoGetsItsReasonWhateverThePhonesClock(t *testing.T) {
	phone := &fakePhone{now: 3 * time.Second, exits: killedForMemory("09:00:00.000", "a.b", 10100, 100)}
	w := phone.watcher()
	w.Found(nil, []Gone{{"a.b", 7, 2 * time.Second}})
	if got := phone.rounds(t, w, 5, false); got != "low-memory at 2s" {
		t.Error(got)
	}
}

func TestOnlyAProcessThatMayBeTheGamesCountsAsAStart(t *testing.T) {
	phone := &fakePhone{}
	w := phone.watcher()
	for _, process := range []string{"a.b:unity", "c.d", "webview:sandboxed_process0"} {
		phone.log = append(phone.log, "1000.5 9 9 I am_proc_start: [0,7,10100,"+process+",service,x]")
	}
	if phone.rounds(t, w, 2, false); w.Starts() != 2 {
		t.Error(w.Starts())
	}
}

func TestALogThatIsRefusedIsTriedEverMoreRarely(t *testing.T) {
	phone := &fakePhone{refuses: true}
	w := phone.watcher()
	if phone.rounds(t, w, 60, false); phone.logcats > 8 || w.Trouble() != "logcat: Permission denied" {
		t.Error(phone.logcats, w.Trouble())
	}
}
