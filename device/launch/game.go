// Package launch starts and stops a game on a phone, and asks what a benchmark needs to know between its runs.
package launch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"frametop/device/dumpsys"
	"frametop/device/link"
	"frametop/stats/coll"
	"frametop/stats/engine"
	"frametop/stats/sample"
)

// launchTimeout is well over the time after which Android itself stops waiting for an activity.
const launchTimeout = time.Minute

// Game starts and stops an app on a phone. If this process dies, the phone stops the app by itself.
// Its methods reconnect where they must, and are not safe for concurrent use. Close must follow.
type Game struct {
	pkg      string
	conn     *link.Conn
	launched bool
}

// NewGame does not connect to the phone yet.
func NewGame(phone link.Phone, clock link.Clock, pkg string) *Game {
	return &Game{pkg: pkg, conn: link.NewConn(phone, link.NewRunClock(clock))}
}

func (g *Game) forceStop() link.Command { return link.NewCommand("am", "force-stop", g.pkg) }

// run tries a new shell once if the old one has gone since the last command.
func (g *Game) run(ctx context.Context, cmd link.Command) ([]byte, error) {
	if g.conn.IsOpen() {
		reply, err := g.conn.Run(ctx, cmd)
		if err == nil || errors.Is(err, link.ErrNoAnswer) {
			return bytes.Clone(reply.Output), err
		}
	}
	var atExit []link.Command
	if g.launched {
		atExit = append(atExit, g.forceStop())
	}
	if err := g.conn.Open(ctx, atExit...); err != nil {
		return nil, err
	}
	reply, err := g.conn.Run(ctx, cmd)
	return bytes.Clone(reply.Output), err
}

// Describe says what the phone is. The id of its boot, which may be empty, tells one phone on two connections from two phones.
func (g *Game) Describe(ctx context.Context) (phone sample.Phone, boot string, err error) {
	phone, err = link.Describe(g.conn.Phone(), func(cmd link.Command) ([]byte, error) { return g.run(ctx, cmd) })
	if err != nil {
		return phone, "", err
	}
	id, err := g.conn.RunOptional(ctx, link.NewCommand("cat", "/proc/sys/kernel/random/boot_id"))
	return phone, string(bytes.TrimSpace(id)), errors.Join(err, link.CheckVersion(phone))
}

// Options say how to start the game.
type Options struct {
	Activity string // as the user named it; empty for the phone to say
	Loop     int    // the number of a Firebase game loop, or 0
}

func (o Options) intent() []string {
	if o.Loop > 0 {
		return []string{"-a", "com.google.intent.action.TEST_LOOP", "-t", "application/javascript"}
	}
	return []string{"-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER"}
}

// Activity returns the component that launches the game.
func (g *Game) Activity(ctx context.Context, how Options) (string, error) {
	if how.Activity != "" {
		return g.pkg + "/" + strings.TrimPrefix(how.Activity, g.pkg+"/"), nil
	}
	found, out, err := g.askActivities(ctx, how)
	if err != nil {
		return "", err
	}
	// A library may add an activity, in its own package.
	if own := coll.Without(found, func(c string) bool { return !g.ownsClass(c[len(g.pkg)+1:]) }); len(own) == 1 {
		found = own
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return "", fmt.Errorf("%s has several activities that launch it; choose with --activity: %s", g.pkg, strings.Join(found, ", "))
	case !saysNoActivity(out):
		return "", fmt.Errorf("the phone names no activity that launches %s, but says %.200q; give one with --activity",
			g.pkg, bytes.TrimSpace(out))
	case how.Loop > 0:
		return "", fmt.Errorf("%s is not installed, or none of its activities has the intent filter of a game loop", g.pkg)
	}
	return "", fmt.Errorf("%s is not installed, or has no launcher activity", g.pkg)
}

// askActivities returns the game's activities that can launch it, and the phone's last reply.
func (g *Game) askActivities(ctx context.Context, how Options) (found []string, out []byte, err error) {
	// If there are several, the first query only names Android's dialog that asks the user which.
	for _, query := range []string{"resolve-activity", "query-activities"} {
		args := slices.Concat([]string{"cmd", "package", query, "--brief"}, how.intent(), []string{g.pkg})
		out, err = g.run(ctx, link.NewCommand(args...))
		if err != nil {
			return nil, nil, err
		}
		found = slices.DeleteFunc(strings.Fields(string(out)), func(word string) bool { return !strings.HasPrefix(word, g.pkg+"/") })
		if len(found) > 0 || saysNoActivity(out) {
			break
		}
	}
	return found, out, nil
}

// saysNoActivity matches "No activity found" and "No activities found".
func saysNoActivity(out []byte) bool { return bytes.Contains(out, []byte("No activit")) }

// ownsClass takes the activities of the big engines for the game's own.
func (g *Game) ownsClass(class string) bool {
	return strings.HasPrefix(class, ".") || strings.HasPrefix(class, g.pkg+".") || engine.OwnsActivity(class)
}

var (
	launchFact = regexp.MustCompile(`(?m)^(Status|LaunchState|Activity|TotalTime): (\S+)`)
	// am may print one of these and still exit with 0. A warning means that the game was running already.
	launchFailure = regexp.MustCompile(`(?m)^(?:Error:|Warning: Activity not started|Exception|Security exception|java\.lang\.).*`)
)

// Launch starts the game cold. It returns Android's time for that in ms, or nil if the phone has timed anything else.
func (g *Game) Launch(ctx context.Context, how Options) (*float64, error) {
	activity, err := g.Activity(ctx, how) // a new build may have another
	if err != nil {
		return nil, err
	}
	args := append([]string{"am", "start", "-W"}, how.intent()...)
	if how.Loop > 0 { // Firebase's plugin for Unity throws without a file for its results
		args = append(args, "-d", "file:///data/data/"+g.pkg+"/cache/frametop-loop.json", "--ei", "scenario", strconv.Itoa(how.Loop))
	}
	cmd := link.NewCommand(append(args, "-n", activity)...)
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	g.launched = true
	var reply link.Reply
	err = g.conn.Shell().AtExit(ctx, g.forceStop())
	if err == nil {
		reply, err = g.conn.Shell().Run(ctx, cmd)
	}
	if err != nil {
		g.conn.Close()
		return nil, err
	}
	if complaint := launchFailure.Find(reply.Output); complaint != nil {
		return nil, fmt.Errorf("the phone says %.200q", bytes.TrimSpace(complaint))
	}
	if ms, timed := g.coldLaunchMs(reply.Output, activity); timed {
		return new(float64(ms)), nil
	}
	return nil, reply.Err(cmd)
}

// coldLaunchMs reads the output of am start. It is false unless the time there is that of a cold launch of the game.
func (g *Game) coldLaunchMs(out []byte, activity string) (ms int, timed bool) {
	facts := map[string]string{}
	for _, m := range launchFact.FindAllStringSubmatch(string(out), -1) {
		facts[m[1]] = m[2]
	}
	ms, err := strconv.Atoi(facts["TotalTime"])
	if err != nil || ms <= 0 || facts["Status"] == "timeout" {
		return 0, false
	}
	cold := cmp.Or(facts["LaunchState"], "COLD") == "COLD" // Android 9 gives no state.
	ofGame := strings.HasPrefix(cmp.Or(facts["Activity"], activity), g.pkg+"/")
	return ms, cold && ofGame
}

// Stop ends all of the game's processes.
func (g *Game) Stop(ctx context.Context) error {
	_, err := g.run(ctx, g.forceStop())
	return err
}

// Gone is true only if the phone lists its processes, and none is the game's.
func (g *Game) Gone(ctx context.Context) bool {
	out, err := g.run(ctx, link.ListProcesses())
	return err == nil && bytes.Contains(out, []byte("NAME")) && len(dumpsys.ParseProcessNames(out, g.pkg)) == 0
}

var listedActivity = regexp.MustCompile(`(?:ResumedActivity[:=]|Hist +#\d+:).*`)

// Open reports whether the game has an activity, on the screen or behind another. known is false if the phone does not say.
func (g *Game) Open(ctx context.Context) (open, known bool) {
	out, _ := g.run(ctx, link.Dumpsys("activity", "activities"))
	listed := listedActivity.FindAll(out, -1)
	return bytes.Contains(bytes.Join(listed, nil), []byte(" "+g.pkg+"/")), len(listed) > 0
}

// Warmth is the temperature of the phone's skin, else of its battery. It is nil if the phone gives neither.
func (g *Game) Warmth(ctx context.Context) (celsius *float64, err error) {
	out, err := g.run(ctx, link.Dumpsys("thermalservice"))
	if skin := dumpsys.ParseThermal(out).SkinC; skin != nil || err != nil {
		return skin, err
	}
	out, err = g.run(ctx, link.Dumpsys("battery"))
	return dumpsys.ParseBattery(out).Celsius, err
}

// Close leaves a game that was launched stopped.
func (g *Game) Close() { g.conn.Close() }
